"""The routes that Remix and React Router take from the names of files."""

import re

from cartographer.frameworks.rules import Framework
from cartographer.records.endpoints import Endpoint
from cartographer.system.addresses import route_path
from cartographer.system.findings import Findings
from cartographer.system.reader import Reader
from cartographer.system.terms import Term

_HANDLERS = {"GET": "loader|default", "POST": "action"}
# Dots and slashes divide segments, except between square brackets.
_SEGMENT = re.compile(r"(?:\[[^\]]*\]|[^./])+")
_ROUTE_OF_FOLDER = ("route", "index", "_index")
# In version 1, every file in a folder was a route. Only that version has these names.
_NESTED_FOLDERS = re.compile(r"(.*)/routes/(?:index\.\w+$|__[a-z]+/)")
_NO_ROUTE = re.compile(r"(?:^|/)\+|\.(?:server|client)$")


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    listing = {call.unit.path.rpartition("/")[0] for call in reader.marked(framework, "listed")}
    modules = reader.marked(framework, "module")
    nested = {found[1] for each in modules if (found := _NESTED_FOLDERS.match(each.unit.path))}
    for module in modules:
        app, _, file = module.unit.path.partition("/routes/")
        name = file.rpartition(".")[0]
        if app not in listing and _is_route(reader, module, name, is_nested=app in nested):
            for method, picker in _HANDLERS.items():
                for symbol, line in _handlers(reader, module, picker)[:1]:
                    where = (symbol, module.unit.path, line, method, module.unit.path)
                    findings.add_route(
                        Endpoint("http", "serves", _path(name), *where, framework.name)
                    )


def _is_route(reader: Reader, module: Term, name: str, *, is_nested: bool) -> bool:
    """Beside a route's own file, a folder holds the components that it uses."""
    folder, _, stem = name.rpartition("/")
    last = "".join(_SEGMENT.findall(name.removesuffix("/route"))[-1:])
    is_layout = last.startswith("_") and last != "_index"
    if is_layout or _NO_ROUTE.search(name):
        return False
    is_flat = not folder or folder.endswith("+") or stem in _ROUTE_OF_FOLDER
    return is_flat or is_nested or bool(reader.terms(module, "loader|action"))


def _handlers(reader: Reader, module: Term, picker: str) -> list[tuple[str, int]]:
    program = reader.program
    found = reader.each(lambda: reader.handler(module, picker))
    return [(program.symbol_of(each), each.definition.line) for each in found]


def _path(name: str) -> str:
    segments = [segment.removesuffix("+") for segment in _SEGMENT.findall(name)]
    if segments and segments[-1] in _ROUTE_OF_FOLDER:
        segments.pop()
    return route_path([_respelled(each) for each in segments if not each.startswith("_")])


def _respelled(segment: str) -> str:
    """`$id` is a parameter, `($id)` an optional one, and `$` the rest of the path."""
    word = segment.removesuffix("_").strip("()")
    if word == "$":
        return "*"
    if word.startswith("$"):
        return f":{word[1:]}{'?' * segment.startswith('(')}"
    return word.replace("[", "").replace("]", "")
