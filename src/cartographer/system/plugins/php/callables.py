"""The ways in which PHP's routers let a string or a class stand for a method."""

import re
from collections.abc import Sequence

from cartographer.records.expressions import (
    Attribute,
    Expression,
    Imported,
    Join,
    Name,
    Text,
)
from cartographer.records.facts import Facts, ImportFact
from cartographer.records.keys import constant_key, method_key

_NAMED_METHOD = re.compile(r"\\?([A-Z][\w\\]*)?(?:(?:@|::?)(\w+))?")


def method_named_by(
    facts: Facts, handler: Expression | None, line: int, namespaces: Sequence[str] = ()
) -> Expression | None:
    """`'Posts@show'`, `'Posts:show'`, `Posts::class . ':show'` or an invokable class, as a method.

    A class's name may be partial. It is looked for first in namespaces that end as these do.
    """
    cls, tail = handler, handler
    if type(handler) is Join and len(handler.parts) == 2:
        cls, tail = handler.parts
    spelled = _NAMED_METHOD.fullmatch(tail.text) if type(tail) is Text else None
    if spelled and spelled[1]:
        cls = class_named(facts, spelled[1], line, namespaces)
    if not names_class(cls):
        return handler
    return Attribute(cls, method_key((spelled and spelled[2]) or "__invoke"))


def class_named(facts: Facts, name: str, line: int, namespaces: Sequence[str]) -> Imported:
    dotted = name.strip("\\").replace("\\", ".")
    module = constant_key(dotted, [each.strip("\\").replace("\\", ".") for each in namespaces])
    facts.imports.append(ImportFact(module, dotted.rpartition(".")[2], line))
    return Imported(len(facts.imports) - 1)


def names_class(expression: Expression | None) -> bool:
    """Whether it is `Posts::class`, with or without a namespace."""
    if type(expression) is Name:
        return not expression.name.startswith("$")
    if type(expression) is Attribute:
        return type(expression.of) is Imported and expression.name.isidentifier()
    return type(expression) is Imported
