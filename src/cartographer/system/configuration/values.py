"""A setting's default, and whether the program can do without it."""

from cartographer.frameworks.rules import Keyed
from cartographer.linking.values import Slot
from cartographer.records import expressions as form
from cartographer.records.endpoints import UNKNOWN
from cartographer.system.reader import Reader
from cartographer.system.terms import Term, is_null

_LONGEST_DEFAULT = 200


def stated_default(reader: Reader, rule: Keyed, term: Term) -> Term | None:
    text = reader.text(term, rule.default_text)
    return term.literal(text) if text else reader.pick(term, rule.default)


def default_text(reader: Reader, value: Term | None) -> str | None:
    """A value as text, if it is a single one and all of it is known."""
    if value is None:
        return None
    found = reader.evaluator.origin(value)
    if is_null(found.node) or not isinstance(found.node, (form.Text, form.Scalar, form.Join)):
        return None
    text = reader.evaluator.disclosed(value)
    is_sum = type(found.node) is form.Join and text.isdecimal()
    return None if UNKNOWN in text or is_sum or len(text) > _LONGEST_DEFAULT else text


def is_required(reader: Reader, rule: Keyed, term: Term) -> bool:
    """Even a default that is null, or that cannot be known, lets the program go on."""
    insists = rule.required or reader.meets_any(rule.required_when, term)
    if not insists or reader.meets_any(rule.optional_when, term):
        return False
    default = reader.written(term, rule.default)
    return default is None or (type(default.node) is Slot and not default.node.variable.values)
