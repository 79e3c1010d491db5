"""SQL in the code's strings."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from cartographer.linking.values import Unit
from cartographer.manifests.sql import read_sql
from cartographer.records import expressions as form
from cartographer.records.endpoints import UNKNOWN
from cartographer.records.expressions import Expression, last_name
from cartographer.records.facts import Variable
from cartographer.system.data.drafts import Drafts
from cartographer.system.data.migrations import is_never_applied
from cartographer.system.program import Program
from cartographer.system.terms import Call, Term

_STATEMENT = (
    r"select\s[\s\S]{0,4000}?\sfrom\s|(?:insert|replace|merge)\s+(?:\w+\s+){0,2}into\s"
    r"|update\s+(?:\S+\s+){1,3}set\s|delete\s+from\s|with\s+(?:\w+\s+){1,2}as\s*\("
    r"|(?:create|alter|drop|truncate)\s+(?:virtual\s+)?table\s"
)
# Tells which strings are worth reading. A sentence, as in "Select a file from", has mixed case.
_IS_SQL = re.compile(
    rf"(?:^[\s({UNKNOWN}]*|[\n;]\s*)(?:{_STATEMENT})|\b(?:FROM|JOIN|INTO|UPDATE|TABLE)\s+[\w\"`\[]"
)
_KEYWORDS = ("from", "join", "into", "update", "table")
_TEXTUAL = frozenset({form.Text, form.Join, form.Either, form.Collection, form.Tuple})


class _Held(NamedTuple):
    unit: Unit
    scope: int
    name: str
    texts: list[str]


def read_strings(program: Program, drafts: Drafts) -> None:
    """A query in a variable belongs to each function that passes the variable to a call."""
    held = dict(_variables_holding_sql(program))
    names = {each.name for each in held.values()} - {""}
    unused = dict(held)
    for unit in program.own_units:
        for number, site in enumerate(unit.facts.sites):
            receiver = site.callee.of if type(site.callee) is form.Attribute else None
            given = (receiver, *site.arguments, *(site.keywords or {}).values())
            texts = _sql_in(given)
            named = [each for each in given if last_name(each) in names] if names else ()
            for slot in (slot for each in named for slot in program.slots(Term(unit, each))):
                if slot.variable in held:
                    texts += held[slot.variable].texts
                    unused.pop(slot.variable, None)
            if texts and not is_never_applied(program, unit, site.scope):
                _add(drafts, texts, unit, site.line, program.symbol_at(Call(unit, number)))
    for variable, (unit, scope, _, texts) in unused.items():
        if not is_never_applied(program, unit, scope):
            line = variable.line or getattr(unit.facts.scopes[scope], "line", 1)
            _add(drafts, texts, unit, line, program.symbols.around(unit, scope))


def _variables_holding_sql(program: Program) -> Iterator[tuple[Variable, _Held]]:
    """A function's result is one of them, without a name."""
    for unit in program.own_units:
        for index, scope in enumerate(unit.facts.scopes):
            for name, variable in (*scope.variables.items(), ("", getattr(scope, "returns", None))):
                if variable and variable.values and (texts := _sql_in(variable.values)):
                    yield variable, _Held(unit, index, name, texts)


def _add(drafts: Drafts, texts: list[str], unit: Unit, line: int, symbol: str) -> None:
    for text in texts:
        changes, queries = read_sql(text, unit.path)
        drafts.changes += (replace(each, line=line) for each in changes)
        drafts.queries += (replace(each, line=line, symbol=symbol) for each in queries)


def _sql_in(expressions: Sequence[Expression | None]) -> list[str]:
    if _TEXTUAL.isdisjoint(map(type, expressions)):
        return []
    texts = (text for each in expressions for text in _texts(each))
    return [text for text in texts if _may_be_sql(text) and _IS_SQL.search(text)]


def _may_be_sql(text: str) -> bool:
    """Rules out nearly every string at a fraction of the pattern's cost."""
    return " " in text and any(map(text.lower().__contains__, _KEYWORDS))


def _texts(expression: Expression | None) -> Iterator[str]:
    if type(expression) is form.Text:
        yield expression.text
    elif type(expression) is form.Join:
        yield "".join(next(_texts(part), UNKNOWN) for part in expression.parts)
    elif type(expression) is form.Either:
        yield from (text for option in expression.options for text in _texts(option))
    elif isinstance(expression, (form.Collection, form.Tuple)):
        yield from (text for item in expression.items for text in _texts(item))
