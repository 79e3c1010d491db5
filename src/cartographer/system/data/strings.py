"""SQL in the code's strings."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from msgspec.structs import replace

from cartographer.linking.values import Unit
from cartographer.manifests.sql import read_sql
from cartographer.records import expressions as form
from cartographer.records.endpoints import UNKNOWN
from cartographer.records.expressions import Expression
from cartographer.records.facts import Function, Variable
from cartographer.system.data.drafts import Drafts
from cartographer.system.data.migrations import is_never_applied
from cartographer.system.program import Program
from cartographer.system.terms import Call, Term

_STATEMENT = (
    r"select\s[\s\S]{0,4000}?\sfrom\s|(?:insert|replace|merge)\s+(?:\w+\s+){0,2}into\s"
    r"|update\s+(?:\S+\s+){1,3}set\s|delete\s+from\s|with\s+(?:\w+\s+){1,2}as\s*\("
    r"|(?:create|alter|drop|truncate)\s+table\s"
)
# Tells which strings are worth reading. A sentence, as in "Select a file from", has mixed case.
_IS_SQL = re.compile(
    rf"(?:^[\s({UNKNOWN}]*|[\n;]\s*)(?:{_STATEMENT})|\b(?:FROM|JOIN|INTO|UPDATE|TABLE)\s+[\w\"`\[{UNKNOWN}]"
)
_KEYWORD = re.compile("from|join|into|update|table")
_NAMES = (form.Name, form.Attribute)
_TEXTUAL = frozenset(
    {form.Text, form.Join, form.Either, form.Collection, form.Tuple, form.Container}
)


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
        for number, given in _passed(unit, names):
            texts = _sql_in(program, unit, [given])
            for slot in program.slots(Term(unit, given)) if type(given) in _NAMES else ():
                if slot.variable in held:
                    texts += held[slot.variable].texts
                    unused.pop(slot.variable, None)
            site = unit.facts.sites[number]
            if texts and not is_never_applied(program, unit, site.scope):
                _add(drafts, texts, unit, site.line, program.symbol_at(Call(unit, number)))
    for variable, (unit, scope, _, texts) in unused.items():
        if not is_never_applied(program, unit, scope):
            line = variable.line or getattr(unit.facts.scopes[scope], "line", 1)
            _add(drafts, texts, unit, line, program.symbols.around(unit, scope))


def _passed(unit: Unit, names: Set[str]) -> Iterator[tuple[int, Expression | None]]:
    """Each receiver and argument that may hold SQL, with its site. This sees every call."""
    for number, site in enumerate(unit.facts.sites):
        given = site.arguments
        if type(site.callee) is form.Attribute:
            given = [site.callee.of, *given]
        for each in [*given, *site.keywords.values()] if site.keywords else given:
            if type(each) is form.Name or type(each) is form.Attribute:
                if each.name in names:
                    yield number, each
            elif type(each) in _TEXTUAL and _may_hold_sql(each):
                yield number, each


def _variables_holding_sql(program: Program) -> Iterator[tuple[Variable, _Held]]:
    """A function's result is one of them, without a name."""
    for unit in program.own_units:
        for index, scope in enumerate(unit.facts.scopes):
            variables: Iterable[tuple[str, Variable]] = scope.variables.items()
            if type(scope) is Function and scope.returns.values:
                variables = (*variables, ("", scope.returns))
            for name, variable in variables:
                for value in variable.values:
                    if type(value) in _TEXTUAL and _may_hold_sql(value):
                        if texts := _sql_in(program, unit, variable.values):
                            yield variable, _Held(unit, index, name, texts)
                        break


def _may_hold_sql(value: Expression | None) -> bool:
    return type(value) is not form.Text or _is_sql(value.text)


def _add(drafts: Drafts, texts: list[str], unit: Unit, line: int, symbol: str) -> None:
    for text in texts:
        changes, queries = read_sql(text, unit.path)
        drafts.changes += (replace(each, line=line) for each in changes)
        drafts.queries += (replace(each, line=line, symbol=symbol) for each in queries)


def _sql_in(program: Program, unit: Unit, expressions: Sequence[Expression | None]) -> list[str]:
    return [
        "".join(_constant(program, Term(unit, part)) for part in parts)
        for parts in _strings(expressions)
        if _is_sql("".join([part.text if type(part) is form.Text else UNKNOWN for part in parts]))
    ]


def _is_sql(text: str) -> bool:
    # The first two tests rule out nearly every string at a fraction of the pattern's cost.
    return " " in text and bool(_KEYWORD.search(text.lower()) and _IS_SQL.search(text))


def _strings(expressions: Sequence[Expression | None]) -> Iterator[list[Expression | None]]:
    """Each string that these hold, as the parts that it is joined from."""
    for each in expressions:
        if type(each) not in _TEXTUAL:
            continue
        if type(each) is form.Text:
            yield [each]
        elif type(each) is form.Join:
            yield [inner for part in each.parts for inner in _parts_of(part)]
        elif type(each) is form.Either:
            yield from _strings(each.options)
        elif type(each) is form.Collection or type(each) is form.Tuple:
            yield from _strings(each.items)
        elif type(each) is form.Container:  # As in PHP's `$statements[] = "…"`.
            yield from _strings(each.contents)


def _parts_of(part: Expression | None) -> list[Expression | None]:
    """Of a part that holds several strings, the first stands for all."""
    is_nested = type(part) in _TEXTUAL and type(part) is not form.Text
    return next(_strings([part]), [part]) if is_nested else [part]


def _constant(program: Program, part: Term) -> str:
    """A literal's text, or that of a name such as `TABLE_FEEDS`, which is only ever one."""
    if type(part.node) is form.Text:
        return part.node.text
    slots = program.slots(part) if type(part.node) in _NAMES else ()
    values = [value for slot in slots for value in slot.variable.values]
    return values[0].text if len(values) == 1 and type(values[0]) is form.Text else UNKNOWN
