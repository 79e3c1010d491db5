"""Pytest plugin that records the calls a project's source makes (CPython 3.13+).

Load it with ``-p call_trace`` and set ORACLE_ROOT (the project), ORACLE_FILES (a JSON list
of its source files) and ORACLE_TRACE (the file to write).

``sys.setprofile`` reports each function entered and the instruction its caller was at.
It cannot see a generator or coroutine being *created*, nor tell a direct call from one
made by C code, so ``sys.monitoring`` adds the object that each CALL instruction calls.
"""

import dis
import functools
import json
import os
import sys
import threading
import types
from pathlib import Path

ROOT = os.path.realpath(os.environ["ORACLE_ROOT"]) + os.sep
FILES = {ROOT + name: name for name in json.loads(Path(os.environ["ORACLE_FILES"]).read_bytes())}
OUTPUT = Path(os.environ["ORACLE_TRACE"])
TOOL = 4
CACHED = type(functools.lru_cache(lambda: None))

codes = {}  # id -> code; equal code objects can come from different files
entered = set()  # (caller id, offset, callee id)
called = set()  # (caller id, offset, how, target)
classes = {}  # id -> class


def on_profile(frame, event, _arg):
    if event != "call" or frame.f_code.co_filename not in FILES:
        return
    back = frame.f_back
    if back and back.f_code.co_name == "__get__" and back.f_code.co_filename not in FILES:
        back = back.f_back  # a library's descriptor, such as cached_property
    if back and back.f_code.co_filename in FILES:
        key = (id(back.f_code), back.f_lasti, id(frame.f_code))
        if key not in entered:
            codes[key[0]], codes[key[2]] = back.f_code, frame.f_code
            entered.add(key)


def lookup(cls, name):
    for base in cls.__mro__:
        if name in base.__dict__:
            return base.__dict__[name]
    return None


def targets(obj, how="direct", depth=0):
    """What calling obj runs. Goes by type() alone, so proxies and mocks are not woken."""
    kind = type(obj)
    if depth > 6 or obj is None:
        return
    if kind in (types.MethodType, staticmethod, classmethod):
        yield from targets(obj.__func__, how, depth + 1)
    elif kind is functools.partial:
        yield from targets(obj.func, how, depth + 1)
    elif kind is types.FunctionType or kind is CACHED:
        if kind is types.FunctionType:
            codes[id(obj.__code__)] = obj.__code__
            yield how, id(obj.__code__)
        yield from targets(obj.__dict__.get("__wrapped__"), "wrapped", depth + 1)
    elif issubclass(kind, type):
        classes[id(obj)] = obj
        yield "class", id(obj)
        for name in ("__new__", "__init__"):
            method = lookup(obj, name)
            if type(method) in (types.FunctionType, staticmethod):
                yield from targets(method, "construct", depth + 1)
    elif type(method := lookup(kind, "__call__")) is types.FunctionType:
        yield from targets(method, how, depth + 1)
    else:
        yield "native", 0


def on_call(code, offset, obj, _first):
    if code.co_filename not in FILES:
        return sys.monitoring.DISABLE
    codes[id(code)] = code
    for how, target in targets(obj):
        called.add((id(code), offset, how, target))
    return None


def start():
    threading.setprofile(on_profile)
    sys.setprofile(on_profile)


def pytest_runtest_setup():
    start()  # a RecursionError inside the hook removes it


def origin(path):
    """A project file's relative name, or "<test>" for tests and mocks, or "<outside>"."""
    if path in FILES:
        return FILES[path]
    fake = path.startswith(ROOT) or path.endswith(f"unittest{os.sep}mock.py")
    return "<test>" if fake else "<outside>"


def describe_class(cls):
    module = sys.modules.get(str(cls.__dict__.get("__module__")))
    path = getattr(module, "__file__", None) or ""
    return [origin(path), cls.__dict__.get("__firstlineno__", 0), cls.__name__]


def pytest_unconfigure():
    sys.setprofile(None)
    sys.monitoring.set_events(TOOL, 0)

    @functools.cache
    def instructions(code_id):
        return list(dis.get_instructions(codes[code_id]))

    def code(code_id):
        c = codes[code_id]
        return [origin(c.co_filename), c.co_firstlineno, c.co_name]

    def place(code_id, offset):
        at = [i for i in instructions(code_id) if i.offset <= offset][-1]
        return [code(code_id)[0], at.opname, offset, *at.positions]

    def target(how, key):
        if how == "native":
            return ["<outside>", 0, ""]
        return describe_class(classes[key]) if how == "class" else code(key)

    every, todo = {}, [object]
    while todo:
        cls = todo.pop()
        if id(cls) not in every:
            every[id(cls)] = cls
            todo.extend(type.__subclasses__(cls))
    result = {
        "entered": [[place(c, o), code(t)] for c, o, t in list(entered)],
        "called": [[place(c, o), h, target(h, t)] for c, o, h, t in list(called)],
        "mro": [
            [describe_class(base) for base in cls.__mro__]
            for cls in every.values()
            if not describe_class(cls)[0].startswith("<")
        ],
    }
    OUTPUT.write_text(json.dumps(result), encoding="utf-8")


sys.monitoring.use_tool_id(TOOL, "call_trace")
sys.monitoring.register_callback(TOOL, sys.monitoring.events.CALL, on_call)
sys.monitoring.set_events(TOOL, sys.monitoring.events.CALL)
start()
