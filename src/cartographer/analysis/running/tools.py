"""What a command line is for, and whether a folder has what it needs to work."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import dropwhile, pairwise
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import tomli

from cartographer.frameworks.patterns import expand, matches
from cartographer.manifests.reader import ManifestReader, join
from cartographer.manifests.tasks import declared_tasks
from cartographer.records.files import folders_above
from cartographer.records.layout import Purpose

Role = Purpose | Literal["worker", "stack", "script"]
"""Three ways to run count apart: a worker, the whole system in containers, and a plain script."""

_FILE_SUFFIXES = (
    *(".py", ".sh", ".js", ".ts", ".go", ".txt", ".yml", ".yaml", ".csproj", ".sln", ".slnf"),
    *(".slnx", ".example", ".sample", ".template", ".dist"),
)


class _Runner(msgspec.Struct, forbid_unknown_fields=True):
    typed: tuple[str, ...]
    files: tuple[str, ...]
    language: str = ""


class _Tool(msgspec.Struct, forbid_unknown_fields=True):
    language: str = ""
    files: tuple[str, ...] = ()
    configure: tuple[str, ...] = ()
    install: tuple[str, ...] = ()
    build: tuple[str, ...] = ()
    migrate: tuple[str, ...] = ()
    run: tuple[str, ...] = ()
    worker: tuple[str, ...] = ()
    stack: tuple[str, ...] = ()
    test: tuple[str, ...] = ()


class _Tools(msgspec.Struct, forbid_unknown_fields=True):
    wrappers: tuple[str, ...]
    tasks: dict[Purpose, tuple[str, ...]]
    migrations: dict[str, str]
    keys: dict[str, str]
    runner: tuple[_Runner, ...]
    tool: tuple[_Tool, ...]


class Meaning(NamedTuple):
    role: Role
    language: str  # Empty for a tool that serves any.
    files: tuple[str, ...] = ()  # One of them must be in its folder.
    task: str = ""  # That file must declare this.
    rank: int = 0  # Among the names for a task, how unusual its own is.


_ROLES: tuple[Role, ...] = (
    *("configure", "install", "build", "migrate"),
    *("worker", "run", "stack", "test"),
)


@cache
def _tools() -> _Tools:
    text = Path(__file__).with_name("tools.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomli.loads(text), _Tools)


def unwrapped(words: Sequence[str]) -> list[str]:
    """Without the variables before it, and without a wrapper such as `uv run`."""
    rest = list(dropwhile(lambda word: word.partition("=")[0].isupper() and "=" in word, words))
    for wrapper in map(str.split, _tools().wrappers):
        if rest[: len(wrapper)] == wrapper:
            return list(dropwhile(lambda word: word.startswith("-"), rest[len(wrapper) :]))
    return rest


def meaning_of(words: Sequence[str]) -> Meaning | None:
    plain = unwrapped(words)
    if not plain or (plain[0] not in _programs() and "/" not in plain[0] and "." not in plain[0]):
        return None
    # The command as far as each option, since options may follow a pattern.
    ends = [n for n, word in enumerate(plain) if word.startswith("-")]
    heads = [" ".join(plain[:end]) for end in (*ends, len(plain))]
    for tool in _tools().tool:
        for role in _ROLES:
            if any(matches(head, getattr(tool, role)) for head in heads):
                return Meaning(role, tool.language, tool.files)
    typed, _, task = heads[0].rpartition(" ")
    for runner in _tools().runner:
        for purpose, names in _tools().tasks.items() if typed in runner.typed else ():
            if task in names:
                return Meaning(purpose, runner.language, runner.files, task, names.index(task))
    is_script = plain[0] in ("python", "python3") and "".join(plain[1:2]).endswith(".py")
    return Meaning("script", "python") if is_script else None


def step_before(command: str, kind: Literal["migrations", "keys"]) -> str:
    """The command that prepares for a framework's own server, if this starts one."""
    steps: dict[str, str] = getattr(_tools(), kind)
    for server, step in steps.items():
        if server in command:
            return command.partition(server)[0] + step
    return ""


@cache
def _programs() -> frozenset[str]:
    """The first word of every pattern, which rules out most lines at once."""
    patterns = [each for tool in _tools().tool for role in _ROLES for each in getattr(tool, role)]
    typed = [each for runner in _tools().runner for each in runner.typed]
    return frozenset(each.partition(" ")[0] for each in (*expand(tuple(patterns)), *typed))


def tasks_in(reader: ManifestReader, folder: str) -> Iterator[tuple[str, str, int]]:
    """The command, file and line of each known target of a folder's Makefile or the like."""
    known = {name for names in _tools().tasks.values() for name in names}
    for runner in _tools().runner:
        for path in () if runner.language else (join(folder, name) for name in runner.files):
            for task, line in declared_tasks(reader, path).items():
                if task in known:
                    yield f"{runner.typed[0]} {task}", path, line


def works_in(reader: ManifestReader, folder: str, words: Sequence[str], meaning: Meaning) -> bool:
    """Whether the files, the task and the module that a command names are all there."""
    manifests = [path for name in meaning.files if (path := join(folder, name)) in reader.paths]
    if meaning.files and not manifests:
        return False
    if meaning.task and not any(meaning.task in declared_tasks(reader, p) for p in manifests):
        return False
    plain = unwrapped(words)
    named = [word for word in plain[: 2 if plain[0] == "cp" else None] if _is_file(word)]
    if plain[0].startswith(("./", "bin/", "script")) and "vendor/" not in plain[0]:
        named.append(plain[0])
    if not all(join(folder, word) in reader.paths for word in named):
        return False
    return all(_has_module(reader, folder, module) for module in _modules(plain))


def _is_file(word: str) -> bool:
    return word.endswith(_FILE_SUFFIXES) and not word.startswith("-") and "=" not in word


def _modules(words: Sequence[str]) -> Iterator[str]:
    """The Python modules that a server or a worker is told to load."""
    for before, word in pairwise(words):
        if before in ("-A", "--app", "uvicorn", "hypercorn") and not word.startswith("-"):
            yield word.partition(":")[0].removesuffix(".py").replace(".", "/")


def _has_module(reader: ManifestReader, folder: str, module: str) -> bool:
    # The last name may be an object in the module.
    places = (join(folder, each) for each in (module, next(folders_above(module), "") or module))
    return any({f"{place}.py", f"{place}/__init__.py"} & reader.paths for place in places)
