"""Adds to a file the imports that its framework supplies automatically."""

from collections.abc import Iterator
from posixpath import dirname, relpath

from cartographer.records.expressions import Expression, Imported
from cartographer.records.facts import Facts, ImportFact, Variable


def imported(path: str, facts: Facts, file: str, member: str, line: int) -> Variable:
    """A variable of the file at `path` that holds another file's export."""
    module = f"./{relpath(f'/{file}', f'/{dirname(path)}')}"
    facts.imports.append(ImportFact(module, member, line))
    return Variable([Imported(len(facts.imports) - 1)])


def uses_in(facts: Facts) -> Iterator[tuple[Expression | None, int]]:
    """What a file calls or mentions, each with its line."""
    yield from ((site.callee, site.line) for site in facts.sites)
    yield from ((mention.expression, mention.line) for mention in facts.mentions)
