"""Finds the sets of like things by which a project grows: its commands, rules or types."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Literal

from msgspec import Struct

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.names import folder_of, stem, word_set
from cartographer.records.graph import Start, Symbol

# Two alike may be chance. Three are a pattern.
_FEWEST_MEMBERS = 3
# Being listed together or sharing a folder says less than a base class does, and takes more.
FEWEST_LOOSE_MEMBERS = 5
# The entries of one table stand within this many lines of each other.
_WIDEST_GAP = 4
# The share of a loose family that must have a name in common.
_ALIKE = 0.7


class Family(Struct, frozen=True):
    kind: Literal["base", "command", "table", "folder"]
    name: str  # Of the base class, framework, folder or file with the table.
    members: tuple[Symbol, ...]
    head: Symbol | None = None  # The base class, or the code that holds the table.
    starts: Mapping[str, Start] = {}  # For commands, by member.


def find_families(codebase: Codebase, *, is_application: bool) -> Iterator[Family]:
    yield from _commands(codebase)
    yield from _subclasses(codebase)
    # In an application, these are mostly routes, components and reducers that merely look alike.
    if not is_application:
        yield from _tabled(codebase)
        yield from _alike_files(codebase)


def _commands(codebase: Codebase) -> Iterator[Family]:
    commands = (
        start
        for start in codebase.graph.starts
        if (start.kind, start.origin) == ("commands", "framework")
        and start.name
        and codebase.is_subject(codebase.symbols[start.symbol])
        and codebase.symbols[start.symbol].kind != "module"
    )
    for framework, group in grouped(commands, lambda start: start.detail).items():
        starts = {codebase.symbols[start.symbol]: start for start in reversed(group)}
        # A class that has just one command, such as its `handle` method, is that command.
        held = Counter(handler.owner for handler in starts if handler.kind == "method")
        own = {s.owner if s.owner and held[s.owner] == 1 else s.id: starts[s] for s in starts}
        # A base class only lends its method to the commands that inherit it.
        own = {key: start for key, start in own.items() if not codebase.subclasses_of.get(key)}
        if len(own) >= _FEWEST_MEMBERS:
            members = tuple(codebase.symbols[member] for member in sorted(own))
            yield Family("command", framework, members, starts=own)


def _subclasses(codebase: Codebase) -> Iterator[Family]:
    symbols = codebase.subject_symbols
    parents = {base for symbol in symbols for base in symbol.bases}
    leaves: dict[str, list[Symbol]] = {}
    for symbol in symbols:
        # The cases of an enumeration are written inside it, and are all handled one by one.
        is_case = symbol.owner in symbol.bases
        if symbol.kind == "class" and not (symbol.id in parents or symbol.abstract or is_case):
            for ancestor in _ancestors(codebase, symbol):
                leaves.setdefault(ancestor, []).append(symbol)
    for base, members in leaves.items():
        if len(members) >= _FEWEST_MEMBERS:
            head = codebase.symbols[base]
            yield Family("base", head.name, tuple(members), head)


def _ancestors(codebase: Codebase, symbol: Symbol) -> list[str]:
    found = list(symbol.bases)
    seen = set(found)
    for ancestor in found:
        found += [base for base in codebase.symbols[ancestor].bases if base not in seen]
        seen.update(codebase.symbols[ancestor].bases)
    return found


def _tabled(codebase: Codebase) -> Iterator[Family]:
    """Functions that a file lists together. Unlike exports, they are named alike and not called."""
    listed = (
        reference
        for reference in codebase.graph.references
        if codebase.symbols[reference.user].kind == "module"
        and codebase.symbols[reference.used].kind == "function"
        and codebase.is_subject(codebase.symbols[reference.used])
        and codebase.is_subject(codebase.symbols[reference.user])
        and all(call.rule != "name" for call in codebase.calls_to.get(reference.used, ()))
    )
    for user, references in grouped(listed, lambda reference: reference.user).items():
        tables: list[dict[str, Symbol]] = []
        last_line = -_WIDEST_GAP
        for reference in sorted(references, key=lambda reference: reference.line):
            if reference.line - last_line > _WIDEST_GAP:
                tables.append({})
            tables[-1][reference.used] = codebase.symbols[reference.used]
            last_line = reference.line
        head = codebase.symbols[user]
        for table in tables:
            if _most_share([word_set(name) for name in sorted({s.name for s in table.values()})]):
                yield Family("table", head.file, tuple(table.values()), head)


def _alike_files(codebase: Codebase) -> Iterator[Family]:
    """Files of one folder that define the same function, as plug-ins without classes do."""
    for folder, paths in grouped(codebase.subject, folder_of).items():
        if len(paths) < FEWEST_LOOSE_MEMBERS or not folder:
            continue
        defined = {
            path: {s.name for s in codebase.symbols_in[path] if s.kind == "function" and s.public}
            for path in paths
        }
        if name := _most_share(list(defined.values())):
            modules = [codebase.symbols_in[path][0] for path in paths if name in defined[path]]
            yield Family("folder", folder, tuple(modules))


def _most_share(groups: Sequence[Set[str]]) -> str:
    """The name that enough of the groups hold to make them a family, or nothing."""
    counts = Counter(name for names in groups for name in sorted(names))
    enough = max(FEWEST_LOOSE_MEMBERS, _ALIKE * len(groups))
    return next((name for name, count in counts.most_common(1) if count >= enough), "")


def mention_names(family: Family) -> dict[str, str]:
    """What other code calls each member. Members with one name are told apart by their files."""
    counts = Counter(member.name for member in family.members)
    return {
        member.id: stem(member.file)
        if counts[member.name] > len(family.members) / 2
        else member.name.rpartition(".")[2]
        for member in family.members
    }


def implemented_methods(codebase: Codebase, member: Symbol) -> list[Symbol]:
    """The methods by which a class fills in its base."""
    methods = codebase.members_of.get(member.id, ())
    overrides = [method for method in methods if method.overrides and method.kind != "constructor"]
    # An interface may declare its functions as fields, which nothing is seen to override.
    fills_in = any(codebase.symbols[base].kind == "interface" for base in member.bases)
    return overrides or [method for method in methods if fills_in and method.kind == "method"]
