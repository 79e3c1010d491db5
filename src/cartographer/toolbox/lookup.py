"""Whether the index has a name, a member or a path, even one that a model was not shown."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath

from cartographer.analysis.codebase import INDEX_STEMS, TYPES, Codebase, grouped
from cartographer.analysis.routes import Routes
from cartographer.records.graph import Symbol
from cartographer.records.spelling import folded
from cartographer.toolbox.claims import NAME, SEPARATOR

_PARAMETER = re.compile(r"[{:<\[*$].*")


class Lookup:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    def has_name(self, name: str) -> bool:
        return name in self._names

    def is_type(self, name: str) -> bool:
        return any(_short_name(each) == name for each in self._types.get(folded(name), ()))

    def has_member(self, owner: str, member: str) -> bool:
        """The owner may be a type, a variable named after one, or a module."""
        if any(self._holds(each, member) for each in self._types.get(folded(owner), ())):
            return True
        if self.has_path(f"{owner}/{member}") or (owner, member) in self._submodules:
            return True
        symbols_in = self._codebase.symbols_in
        files = self._modules.get(owner, ())
        if any(symbol.name == member for file in files for symbol in symbols_in[file]):
            return True
        # Nothing records a variable's members, so the code itself must use this one.
        access = member_access(owner, member)
        texts = map(self._codebase.text, self._codebase.subject)
        return any(member in text and access.search(text) for text in texts)

    def has_path(self, path: str) -> bool:
        """Whether these are consecutive parts of some file's path."""
        return f"/{path.removeprefix('./').strip('/')}/" in self._paths

    def has_route(self, path: str) -> bool:
        """Whether these are consecutive parts of some route, whatever its parameters are called."""
        return _route_shape(path) in self._routes

    def has_suffix(self, suffix: str) -> bool:
        return f".{suffix}/\n" in self._paths

    def _holds(self, owner: Symbol, member: str) -> bool:
        """Whether a type or a base has the member. Fields are not symbols, so its text is read."""
        family = [owner]
        for each in family:
            methods = set(map(_short_name, self._codebase.members_of[each.id]))
            body = "\n".join(self._codebase.lines(each.file)[each.line - 1 : each.end_line])
            if member in methods or re.search(rf"\b{member}\b(?![ ]*\()", body):
                return True
            bases = (self._codebase.symbols[base] for base in each.bases)
            family += [base for base in bases if base not in family]
        return False

    @cached_property
    def _names(self) -> set[str]:
        return set(NAME.findall(" ".join(self._named_things())))

    def _named_things(self) -> Iterator[str]:
        graph = self._codebase.graph
        yield from self._codebase.tree.paths
        yield from (package.name for package in graph.packages)
        yield from (setting.name for setting in graph.settings)
        yield from (start.name for start in graph.starts)
        for symbol in graph.symbols:
            yield from (symbol.name, *symbol.parameters, *symbol.decorators)
        for entity in graph.entities:
            yield from (entity.name, entity.table, *(field.name for field in entity.fields))

    @cached_property
    def _paths(self) -> str:
        return "".join(f"/{path}/\n" for path in self._codebase.tree.paths)

    @cached_property
    def _routes(self) -> str:
        return "\n".join(_route_shape(route.path) for route in self._codebase.shared(Routes).served)

    @cached_property
    def _types(self) -> dict[str, list[Symbol]]:
        types = (symbol for symbol in self._codebase.graph.symbols if symbol.kind in TYPES)
        return grouped(types, lambda symbol: folded(_short_name(symbol)))

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        """The files that a name may stand for, as a module or as a package."""
        modules: dict[str, list[str]] = {}
        for file in map(PurePosixPath, self._codebase.files):
            names = (
                [file.parent.name] if file.stem in INDEX_STEMS else [file.stem, file.parent.name]
            )
            for name in names:
                modules.setdefault(name, []).append(str(file))
        return modules

    @cached_property
    def _submodules(self) -> set[tuple[str, str]]:
        return {(file.parent.name, file.stem) for file in map(PurePosixPath, self._codebase.files)}


def member_access(owner: str, member: str) -> re.Pattern[str]:
    return re.compile(rf"\b{owner}(?:\(\))?\s*{SEPARATOR}\s*{member}\b")


def _short_name(symbol: Symbol) -> str:
    return symbol.name.rpartition(".")[2]


def _route_shape(path: str) -> str:
    return "/" + "".join(_PARAMETER.sub("*", part) + "/" for part in path.split("/") if part)
