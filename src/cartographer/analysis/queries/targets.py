"""Resolves what a user typed to the file or symbol that they mean."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.entries import Entry
from cartographer.analysis.names import short_name
from cartographer.analysis.queries.addresses import routes_at
from cartographer.analysis.routes import Routes
from cartographer.errors import TargetError
from cartographer.records.files import GUEST_ROLES
from cartographer.records.graph import Symbol
from cartographer.redaction import redact_recognised

_MOST_CANDIDATES = 10
_MOST_SUGGESTIONS = 3
# No name is longer, and comparing text takes time that grows with the square of its length.
_LONGEST_NAME = 300

# As compilers, answers and links write it. A column or the end of a range may follow.
_FILE_AND_LINE = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:(?::|-L?)\d+)?:?")
SEPARATOR = re.compile(r"::|->|[./\\#:]")


class Targets:
    def __init__(self, codebase: Codebase, entries: Callable[[], Sequence[Entry]]) -> None:
        self._codebase = codebase
        self._entries = entries
        self.at = codebase.symbol_at

    def resolve(self, target: str, fits: Callable[[Symbol], object] | None = None) -> Symbol:
        """The symbol that a file, `file:line`, `file::symbol`, a name or a route stands for.

        Of a few namesakes, it is the only one that `fits`, if there is exactly one.
        """
        target = target.strip().strip("`")
        if exact := self._codebase.symbols.get(target):
            return exact
        target = target.removesuffix("()")
        found = self._preferred(self._candidates(target))
        # Overloads share a name. The first that has a body stands for them.
        distinct = [
            min(overloads, key=lambda symbol: symbol.abstract)
            for overloads in grouped(found, lambda symbol: (symbol.file, symbol.name)).values()
        ]
        if fits and 1 < len(distinct) <= _MOST_CANDIDATES:
            distinct = list(filter(fits, distinct)) or distinct
        if len(distinct) != 1:
            message = _ambiguous(target, distinct) if distinct else self._unknown(target)
            raise TargetError(redact_recognised(message))
        return distinct[0]

    def files_ending(self, path: str) -> list[str]:
        """The file at a path, or else all whose paths end with it."""
        path = posixpath.normpath(path.replace("\\", "/"))
        if path in self._codebase.files:
            return [path]
        return [file for file in self.files_named(path) if file.endswith(f"/{path}")]

    def files_named(self, path: str) -> Sequence[str]:
        """The files that have the same last part as a path."""
        return self._by_file_name.get(posixpath.basename(path), ())

    def named(self, name: str) -> list[Symbol]:
        """The symbols and modules with a name, which may be qualified by types and packages."""
        parts = SEPARATOR.split(name)
        namesakes = self.by_short_name.get(parts[-1], ())
        return [symbol for symbol in namesakes if is_qualified_by(symbol, parts[:-1])]

    def serving(self, address: str) -> list[Symbol]:
        """The handlers of the routes at an address, which may follow a method."""
        handlers = map(self._codebase.shared(Routes).handler, routes_at(self._codebase, address))
        return [self._codebase.symbols[handler] for handler in dict.fromkeys(handlers)]

    def own(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        return list(filter(self._codebase.is_subject, symbols))

    @cached_property
    def by_short_name(self) -> Mapping[str, Sequence[Symbol]]:
        return grouped(self._codebase.graph.symbols, short_name)

    @cached_property
    def _by_file_name(self) -> Mapping[str, Sequence[str]]:
        return grouped(self._codebase.files, posixpath.basename)

    def _candidates(self, target: str) -> list[Symbol]:
        if routes := routes_at(self._codebase, target):
            if len(handlers := self.serving(target)) > 1:
                choices = ", ".join(f"'{each.method} {each.path}'" for each in routes)
                if len({route.method for route in routes}) == 1:
                    choices += f" ({', '.join(handler.id for handler in handlers)})"
                raise TargetError(f"{target!r} could be {choices}")
            return handlers
        if files := self.files_ending(target):
            return [self._codebase.symbols_in[file][0] for file in files]
        if (place := _FILE_AND_LINE.fullmatch(target)) and (files := self.files_ending(place[1])):
            line = int(place[2])
            long_enough = [f for f in files if 1 <= line <= self._codebase.files[f].lines]
            if not long_enough:
                raise TargetError(f"{files[0]} has no line {line}")
            return [self.at(file, line) for file in long_enough]
        path, _, name = target.partition("::")
        files = self.files_ending(path)
        found = [s for s in self.named(name) if s.file in files] if files else self.named(target)
        # A name given in full means that symbol, and not also each member that ends with it.
        whole = [symbol for symbol in found if symbol.name == name] if files else []
        return whole or found or self._handlers_of(target) or self._modules_in(target)

    def _handlers_of(self, name: str) -> list[Symbol]:
        """What serves a route or a command, which may be given without its method."""
        served = (each for entry in self._entries() for each in (entry, *entry.handlers))
        return [
            each.symbol
            for each in served
            for known in (each.name, each.symbol.name)
            if name and _route(name) in (_route(known), _route(known.partition(" ")[2]))
        ]

    def _modules_in(self, folder: str) -> list[Symbol]:
        ending = "/" + posixpath.normpath(folder)
        files = (f for f in self._codebase.files if f"/{posixpath.dirname(f)}".endswith(ending))
        return [self._codebase.symbols_in[file][0] for file in files]

    def _preferred(self, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
        """Prefer the project's own source, a symbol to a file, and a class to its constructor."""
        symbols = self.own(symbols) or symbols
        symbols = [symbol for symbol in symbols if symbol.kind != "module"] or symbols
        return [symbol for symbol in symbols if symbol.kind != "constructor"] or symbols

    def _unknown(self, target: str) -> str:
        target = target[:_LONGEST_NAME]
        path, _, name = target.partition("::")
        if name and (files := self.files_ending(path)):
            if all(self._codebase.files[file].role in GUEST_ROLES for file in files):
                return f"only the imports of {files[0]} are read: ask about the whole file"
            pool = [symbol for file in files for symbol in self._codebase.symbols_in[file]]
            nearest = _nearest(SEPARATOR.split(name)[-1], grouped(pool, short_name))
        else:
            last = SEPARATOR.split(target)[-1]
            is_path = "/" in path or any(file.endswith(f".{last}") for file in self._by_file_name)
            stem = posixpath.splitext(posixpath.basename(path))[0]
            nearest = _nearest(stem if is_path else last, self.by_short_name)
        labels = list(dict.fromkeys(map(label, self._preferred(nearest))))
        closest = get_close_matches(target, labels, _MOST_SUGGESTIONS, cutoff=0)
        hint = f"; did you mean {' or '.join(closest)}?" if closest else ""
        return f"no indexed file or symbol is called {target!r}{hint}"


def label(symbol: Symbol) -> str:
    """A target that means just this symbol."""
    return symbol.file if symbol.kind == "module" else symbol.id


def is_qualified_by(symbol: Symbol, qualifiers: Iterable[str]) -> bool:
    """Whether the qualifiers appear in order in its path and owners. Re-exports skip some."""
    enclosing = iter(SEPARATOR.split(label(symbol))[:-1])
    return all(qualifier in enclosing for qualifier in qualifiers)


def _route(name: str) -> str:
    """A route means the same without its closing slash. A lone word with one is a folder."""
    return name.removesuffix("/") if name.count("/") > 1 else name


def _nearest(name: str, by_name: Mapping[str, Sequence[Symbol]]) -> list[Symbol]:
    spellings = grouped(by_name, str.lower)
    close = get_close_matches(name.lower(), spellings, _MOST_SUGGESTIONS)
    if close[:1] == [name.lower()]:
        close = close[:1]
    return [symbol for key in close for known in spellings[key] for symbol in by_name[known]]


def _ambiguous(target: str, symbols: Sequence[Symbol]) -> str:
    shown = ", ".join(map(label, symbols[:_MOST_CANDIDATES]))
    left_out = len(symbols) - _MOST_CANDIDATES
    return f"{target!r} could be {shown}" + (f" or {left_out:,} more" if left_out > 0 else "")
