"""Cuts the C and C++ of a huge repository into slices, each of which is linked by itself.

A slice borrows the files that define what it names, so a call into another slice is still found.
What another slice passes to it or derives from it, such as a callback or a subclass, is not.
Other languages are never cut: a file's imports lead to most of the rest, and a slice that lacked a
namesake or the place where a router is mounted would state false calls and routes.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from itertools import chain, groupby
from posixpath import commonpath, dirname
from sys import intern
from typing import NamedTuple

from cartographer import languages
from cartographer.extraction.lowering import decode_facts
from cartographer.indexing.dialects import Inputs, survey
from cartographer.records import expressions as form
from cartographer.records.facts import Class, Facts, Namespace
from cartographer.records.files import File
from cartographer.records.layout import Layout

# In Linux, such a slice borrows about as much again, and takes 2 GB to link.
MOST_LINES_IN_A_SLICE = 2_500_000


class _Needs(NamedTuple):
    """The names through which one file depends on others."""

    modules: Sequence[str] = ()
    names: Sequence[str] = ()  # Those that it calls, mentions or offers to users.
    bases: Sequence[str] = ()  # Those that its classes extend.
    classes: Sequence[str] = ()  # Those whose methods another file may define.


def sliced(dialect: Inputs, outlined: Container[str]) -> Iterator[Inputs]:
    """A dialect's slices, or the dialect itself if it fits in one or cannot be cut."""
    lines = {file.path: 0 if file.path in outlined else file.lines for file in dialect.files}
    can_be_cut = languages.load(dialect.files[0].language).compiles_separately
    if not can_be_cut or sum(lines.values()) <= MOST_LINES_IN_A_SLICE:
        yield dialect
        return
    lenders = _Lenders(dialect)
    for own in _packed(_folders(dialect.files, lines), lines):
        borrowed = lenders.to(own)
        facts = {path: dialect.facts[path] for path in chain(own, borrowed)}
        place = commonpath([*map(dirname, own)]) or "."
        yield dialect._replace(facts=facts, place=place, borrowed=borrowed)


def _folders(
    files: Sequence[File], lines: Mapping[str, int], depth: int = 0
) -> Iterator[list[str]]:
    """The paths of each of the largest folders that fit in a slice."""
    if len(files) == 1 or sum(lines[file.path] for file in files) <= MOST_LINES_IN_A_SLICE:
        yield [file.path for file in files]
        return
    for _, inside in groupby(files, lambda file: file.path.split("/")[depth]):
        yield from _folders(list(inside), lines, depth + 1)


def _packed(folders: Iterator[list[str]], lines: Mapping[str, int]) -> Iterator[set[str]]:
    """Neighbouring folders, as many at a time as fit."""
    paths: set[str] = set()
    total = 0
    for folder in folders:
        size = sum(lines[path] for path in folder)
        if paths and total + size > MOST_LINES_IN_A_SLICE:
            yield paths
            paths, total = set(), 0
        paths.update(folder)
        total += size
    yield paths


class _Lenders:
    """Which files of a dialect lend definitions to which."""

    def __init__(self, dialect: Inputs) -> None:
        layout = survey(dialect)
        public = {key for package in layout.packages for key in package.public_modules}
        self._needs = dict.fromkeys(dialect.facts, _Needs())
        # Both are by a name that files can use without importing it.
        self._definers: dict[str, list[str]] = defaultdict(list)
        self._aliased: dict[str, set[str]] = defaultdict(set)
        # By a method's or constructor's name: each class that has it, with the file of its body.
        self._bodies: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for path, encoded in dialect.facts.items():
            with suppress(RecursionError):  # Linking will report it.
                facts = decode_facts(encoded)
                self._needs[path] = _needs_of(path, facts, layout, is_public=path in public)
                self._add_definitions(path, facts)

    def to(self, own: Set[str]) -> frozenset[str]:
        """The files that define a name that these use, and all that any of them builds on."""
        used = chain.from_iterable(self._needs[path].names for path in own)
        names = _closure(used, lambda name: self._aliased.get(name, ()))
        found = _closure(chain(own, self._defining(names)), self._foundations)
        classes = set(chain.from_iterable(self._needs[path].classes for path in found))
        bodies = chain.from_iterable(self._bodies.get(name, ()) for name in names)
        found.update(path for owner, path in bodies if owner in classes)
        return frozenset(_closure(found, self._foundations) - own)

    def _add_definitions(self, path: str, facts: Facts) -> None:
        for scope in facts.scopes:
            if type(scope) is Class and scope.extends:
                for name in (scope.name, *scope.variables):
                    self._bodies[name].append((form.last_name(scope.extends), path))
            is_shared = type(scope) is Namespace and scope.shared is not None
            for name, variable in scope.variables.items() if is_shared else ():
                if not variable.private and not variable.needs_include:
                    self._definers[name].append(path)
                if aliased := {each.name for each in variable.values if type(each) is form.Name}:
                    self._aliased[name] |= aliased

    def _foundations(self, path: str) -> Iterator[str]:
        modules, _, bases, _ = self._needs[path]
        return chain(filter(self._needs.__contains__, modules), self._defining(bases))

    def _defining(self, names: Iterable[str]) -> Iterator[str]:
        return chain.from_iterable(self._definers.get(name, ()) for name in names)


def _needs_of(path: str, facts: Facts, layout: Layout, *, is_public: bool) -> _Needs:
    modules = {layout.locate(path, fact.module) for fact in facts.imports}
    top = facts.scopes[0]
    names = set(top.exported or ()) if is_public and type(top) is Namespace else set()
    callees = (site.callee for site in facts.sites)
    for named in chain(callees, (mention.expression for mention in facts.mentions)):
        while type(named) is form.Attribute or type(named) is form.Applied:
            names.add(form.last_name(named))
            named = named.of
        names.add(form.last_name(named))
    classes = [scope for scope in facts.scopes if type(scope) is Class]
    bases = {form.last_name(base) for each in classes for base in each.bases}
    used = [*map(intern, filter(None, names))]
    return _Needs([*filter(None, modules)], used, [*bases], [each.name for each in classes])


def _closure(start: Iterable[str], following: Callable[[str], Iterable[str]]) -> set[str]:
    found = set(start)
    pending = list(found)
    while pending:
        new = set(following(pending.pop())) - found
        found |= new
        pending += new
    return found
