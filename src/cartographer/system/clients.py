"""The drivers and client libraries that show which outside systems a program talks to."""

from collections.abc import Iterable, Iterator, Sequence

from cartographer.frameworks.patterns import PatternTable, expand
from cartographer.frameworks.rules import Framework
from cartographer.records.configuration import ClientUse, Dependency
from cartographer.system.reader import Reader
from cartographer.system.steps.names import name_of


def clients_used(reader: Reader, frameworks: Sequence[Framework]) -> Iterator[ClientUse]:
    """Each import of a client, and each call or class that a rule selects."""
    table, names = _by_library(frameworks), reader.program.names
    for unit in reader.program.own_units if table else ():
        for fact in unit.facts.imports:
            if fact.implied or fact.type_only:
                continue
            kinds = table.matching(fact.module) or table.matching(f"{fact.module}.{fact.member}")
            if kinds and names.locate(unit, fact.module) is None:
                yield ClientUse(kinds[0], fact.module, unit.path, fact.line)
    for rule, match in reader.confirmed(rule for each in frameworks for rule in each.need):
        yield ClientUse(rule.kind, name_of(reader, match.term), match.term.unit.path, match.line)


def clients_declared(
    frameworks: Sequence[Framework], dependencies: Iterable[Dependency]
) -> Iterator[ClientUse]:
    """A driver is often loaded by a framework, so only a manifest names it."""
    table = _by_library(frameworks)
    for name, file, line in dependencies:
        for kind in table.matching(name)[:1]:
            yield ClientUse(kind, name, file, line, declared=True)


def _by_library(frameworks: Sequence[Framework]) -> PatternTable[str]:
    rules = (rule for framework in frameworks for rule in framework.need)
    return PatternTable((pattern, rule.kind) for rule in rules for pattern in expand(rule.library))
