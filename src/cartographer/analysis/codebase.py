"""The graph with its lookup tables, and the text behind it."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import TypeVar, cast

from cartographer.analysis.edges import LIKELY, Weights, calls_and_links, weigh_calls
from cartographer.errors import UsageError
from cartographer.manifests.notebooks import code_of
from cartographer.records.files import File, Tree
from cartographer.records.graph import Call, Exit, Graph, Import, Reference, Symbol
from cartographer.redaction import Redactor

TYPES = ("class", "interface")
"""The kinds of symbol that have members."""

INDEX_STEMS = frozenset({"__init__", "doc", "index", "lib", "mod", "package-info"})
"""The names of files that stand for their whole folder, such as `__init__.py`."""

_Key = TypeVar("_Key", bound=Hashable)
_Item = TypeVar("_Item")


class Codebase:
    """The graph and its source text, with the lookup tables that the analyses share.

    Each table is built on first use, and a missing key is empty.
    """

    def __init__(self, graph: Graph, tree: Tree, focus: str = "") -> None:
        self.graph = graph
        self.tree = tree
        self.focus = focus
        self._texts: dict[str, str] = {}
        self._lines: dict[str, Sequence[str]] = {}
        self._shared: dict[object, object] = {}

    def focused_on(self, folder: str) -> "Codebase":
        focus = posixpath.normpath(folder)
        if focus == ".":
            return self
        focused = Codebase(self.graph, self.tree, focus)
        if not focused.subject:
            raise UsageError(f"the focus {folder!r} holds none of the project's own source")
        return focused

    @cached_property
    def subject(self) -> Mapping[str, File]:
        """The files that a map is about: the project's own source, within the focus."""
        return {
            file.path: file
            for file in self.graph.files
            if file.role == "source" and is_within(file.path, self.focus)
        }

    @cached_property
    def subject_symbols(self) -> Sequence[Symbol]:
        return list(filter(self.is_subject, self.graph.symbols))

    def is_source(self, symbol: Symbol) -> bool:
        return self.files[symbol.file].role == "source" and not symbol.test

    def is_subject(self, symbol: Symbol) -> bool:
        return symbol.file in self.subject and not symbol.test

    def shared(self, build: Callable[["Codebase"], _Item]) -> _Item:
        """What `build` makes of this codebase, made once for all the analyses that ask."""
        if build not in self._shared:
            self._shared[build] = build(self)
        return cast("_Item", self._shared[build])

    def text(self, path: str) -> str:
        """A file's text without its last line end, not yet redacted. A notebook's is its code."""
        if path not in self._texts:
            text = self.tree.read(path)
            if path.lower().endswith(".ipynb"):
                text = code_of(text)
            self._texts[path] = text.removesuffix("\n")
        return self._texts[path]

    def lines(self, path: str) -> Sequence[str]:
        if path not in self._lines:
            self._lines[path] = self.text(path).split("\n")
        return self._lines[path]

    def symbol_at(self, path: str, line: int) -> Symbol:
        """The innermost symbol that holds a line."""
        module, *symbols = self.symbols_in[path]
        around = (symbol for symbol in symbols if symbol.line <= line <= symbol.end_line)
        return min(around, key=lambda symbol: symbol.end_line - symbol.line, default=module)

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(self._names)

    def _names(self) -> Iterator[str]:
        graph = self.graph
        return chain(
            self.tree.paths,
            (problem.path for problem in graph.problems),
            (package.name for package in graph.packages),
            (client.library for client in graph.clients),
            (use.name for use in graph.settings if use.origin == "code"),
            map(attrgetter("name"), graph.symbols),
            chain.from_iterable(map(attrgetter("parameters"), graph.symbols)),
            chain.from_iterable(map(attrgetter("decorators"), graph.symbols)),
            chain.from_iterable(map(attrgetter("arguments"), self.calls)),
        )

    @cached_property
    def files(self) -> Mapping[str, File]:
        return {file.path: file for file in self.graph.files}

    @cached_property
    def symbols(self) -> Mapping[str, Symbol]:
        return {symbol.id: symbol for symbol in self.graph.symbols}

    @cached_property
    def symbols_in(self) -> Mapping[str, Sequence[Symbol]]:
        return grouped(self.graph.symbols, attrgetter("file"))

    @cached_property
    def members_of(self) -> Mapping[str | None, Sequence[Symbol]]:
        return grouped(self.graph.symbols, attrgetter("owner"))

    @cached_property
    def calls(self) -> Sequence[Call]:
        return calls_and_links(self.graph)

    @cached_property
    def calls_from(self) -> Mapping[str, Sequence[Call]]:
        return grouped(self.calls, attrgetter("caller"))

    @cached_property
    def calls_to(self) -> Mapping[str, Sequence[Call]]:
        return grouped(self.calls, attrgetter("callee"))

    @cached_property
    def exits_from(self) -> Mapping[str, Sequence[Exit]]:
        return grouped(self.graph.exits, attrgetter("caller"))

    @cached_property
    def references_to(self) -> Mapping[str, Sequence[Reference]]:
        return grouped(self.graph.references, attrgetter("used"))

    @cached_property
    def imports_from(self) -> Mapping[str, Sequence[Import]]:
        return grouped(self.graph.imports, attrgetter("importer"))

    @cached_property
    def imports_to(self) -> Mapping[str, Sequence[Import]]:
        return grouped(self.graph.imports, attrgetter("imported"))

    @cached_property
    def subclasses_of(self) -> Mapping[str, Sequence[Symbol]]:
        subclasses = defaultdict(list)
        for symbol in self.graph.symbols:
            for base in symbol.bases:
                subclasses[base].append(symbol)
        return subclasses

    @cached_property
    def call_weights(self) -> Weights:
        return weigh_calls(self.calls)

    @cached_property
    def leads_to(self) -> Mapping[str, Sequence[str]]:
        """What each symbol calls, names as a value, or defines in its own body."""
        targets = {key: [*self.call_weights.get(key, ())] for key in self.symbols}
        for reference in self.graph.references:
            targets[reference.user].append(reference.used)
        for symbol in self.graph.symbols:
            if symbol.owner and self.symbols[symbol.owner].kind in ("function", "method"):
                targets[symbol.owner].append(symbol.id)
        return targets

    @cached_property
    def used_by(self) -> Mapping[str, Set[str]]:
        """What each symbol calls, names or extends."""
        used = {}
        for symbol in self.graph.symbols:
            callees = self.call_weights.get(symbol.id, {}).items()
            used[symbol.id] = {callee for callee, weight in callees if weight >= LIKELY}
            used[symbol.id].update(symbol.bases)
        for reference in self.graph.references:
            used[reference.user].add(reference.used)
        return used

    @cached_property
    def users_of(self) -> Mapping[str, Set[str]]:
        """The other source files that call, name or extend a symbol, or a member of a type."""
        uses: dict[str, set[str]] = defaultdict(set)
        for symbol in filter(self.is_source, self.graph.symbols):
            uses[symbol.file] |= self.used_by[symbol.id]
        users = defaultdict(set)
        for file, keys in uses.items():
            for used in map(self.symbols.__getitem__, keys):
                if used.file != file:
                    users[used.id].add(file)
                    if used.owner:
                        users[used.owner].add(file)
        return users

    @cached_property
    def files_used_by(self) -> Mapping[str, Set[str]]:
        """The other files that a source file imports, calls, names or extends."""
        used = defaultdict(set)
        for symbol, users in self.users_of.items():
            for user in users:
                used[user].add(self.symbols[symbol].file)
        for edge in self.graph.imports:
            if self.files[edge.importer].role == "source":
                used[edge.importer].add(edge.imported)
        for user, files in used.items():
            files.discard(user)
        return used

    @cached_property
    def own_lines(self) -> Mapping[str, int]:
        """The lines of each symbol, less those of the symbols written inside it."""
        sizes: dict[str, int] = {}
        for symbols in self.symbols_in.values():
            enclosing: list[Symbol] = []
            for symbol in symbols:
                sizes[symbol.id] = symbol.end_line - symbol.line + 1
                while enclosing and enclosing[-1].end_line < symbol.end_line:
                    enclosing.pop()
                if enclosing:
                    outer = enclosing[-1].id
                    sizes[outer] = max(1, sizes[outer] - sizes[symbol.id])
                enclosing.append(symbol)
        return sizes

    @cached_property
    def subject_lines(self) -> Mapping[str, int]:
        """The same for only the symbols that a map is about."""
        return {symbol.id: self.own_lines[symbol.id] for symbol in self.subject_symbols}


def is_within(path: str, folder: str) -> bool:
    """Whether a path is the folder or lies under it. The empty folder is the root."""
    return not folder or path == folder or path.startswith(folder + "/")


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups: dict[_Key, list[_Item]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
