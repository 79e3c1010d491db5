"""Steps from one value to another."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from cartographer.linking.values import External, FunctionValue
from cartographer.records import expressions as form
from cartographer.system.steps.table import step
from cartographer.system.terms import Call, Term

if TYPE_CHECKING:
    from cartographer.system.reader import Reader

_NAMES_PATH = re.compile(
    r"(?:prefix|(?:base|root|api|context|mount)[._]?(?:path|url))$", re.IGNORECASE
)


@step("@self")
def _self(reader: Reader, term: Term) -> Term:
    return term


@step("@origin")
def _origin(reader: Reader, term: Term) -> Term:
    return reader.evaluator.origin(term)


@step("@at")
def _at(reader: Reader, term: Term, picker: str) -> Term | None:
    key = reader.pick(reader.subject, picker)
    written = reader.evaluator.origin(key).node if key else None
    if isinstance(written, (form.Text, form.Scalar)):
        return reader.member(term, written.text)
    return reader.evaluator.any_item(term)


@step("@variable")
def _variable(reader: Reader, term: Term, name: str) -> Term | None:
    return term.at(form.Name(name, reader.program.scope_of(term)))


@step("@result")
def _result(reader: Reader, term: Term) -> Term | None:
    function = term.defined
    return reader.evaluator.returned_by(function, term) if type(function) is FunctionValue else None


@step("@registered")
def _registered(reader: Reader, term: Term, name: str) -> Term | None:
    """The value of a dotted key, whose first word some call gives to a factory of settings."""
    section, *keys = reader.evaluator.text(term).split(".")
    for call in reader.calls_named(name):
        if call.site.arguments[:-1] == [form.Text(section)]:
            found = _result(reader, reader.evaluator.origin(call.term.at(call.site.arguments[-1])))
            for key in keys:
                found = found and reader.member(found, key)
            return found
    return None


@step("@known")
def _known(reader: Reader, term: Term) -> Term | None:
    return None if type(reader.evaluator.origin(term).node) is External else term


@step("@text")
def _text(reader: Reader, term: Term) -> Term | None:
    found = reader.evaluator.origin(term)
    if type(found.node) is form.Join and type(found.node.parts[-1]) is form.Collection:
        found = found.at(found.node.parts[-1])  # A sum of lists.
    found = next((reader.evaluator.origin(item) for item in reader.evaluator.items(found)), found)
    is_made = found.call and not reader.gives_text(found.call) and not _asks_for_path(found.call)
    return None if is_made or found.defined is not None else term


def _asks_for_path(call: Call) -> bool:
    """Nothing describes `basePath()` or `config.get("prefix")`, but neither is middleware."""
    name, first = form.plain_name(call.site.callee), next(iter(call.site.arguments), None)
    if name.lower().startswith("get") and type(first) is form.Text:
        name = first.text
    return bool(_NAMES_PATH.search(name))


@step("@keys")
def _keys(reader: Reader, term: Term) -> Term | None:
    entry = _entry(reader, term)
    return entry[0] if entry else None


@step("@values")
def _values(reader: Reader, term: Term) -> Term | None:
    entry = _entry(reader, term)
    return entry[1] if entry else None


def _entry(reader: Reader, term: Term) -> tuple[Term, Term] | None:
    """The same entry for `@keys` and `@values` of one dictionary."""
    entries = reader.evaluator.fields.entries(term)
    question = ("entry", reader.evaluator.origin(term).identity)
    choices = reader.evaluator.choices
    return entries[choices.choose(question, range(len(entries)), wide=True)] if entries else None
