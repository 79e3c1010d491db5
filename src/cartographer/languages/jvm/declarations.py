"""The imports, modifiers and enum constants that Java and Kotlin have in common."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from cartographer.languages.lowering import calls
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.nominal.definitions import Annotation, new_class, own_constructor
from cartographer.languages.syntax import line
from cartographer.records.expressions import Attribute, Defined, Expression
from cartographer.records.facts import ImportFact

# These only instruct the compiler, and are left out.
FOR_THE_COMPILER = frozenset({"Override", "SuppressWarnings", "Suppress", "OptIn"})


class Modifiers(NamedTuple):
    keywords: Sequence[str] = ()
    annotations: Sequence[Annotation] = ()


def imported(walker: Walker, words: Sequence[str], node: Node) -> Expression:
    """The package, class or nested class that a qualified name stands for."""
    count = 0
    while count < len(words) and not words[count][:1].isupper():
        count += 1
    outermost, *nested = words[count:] or [""]
    fact = ImportFact(".".join(words[:count]), outermost, line(node))
    value: Expression = walker.facts.add_import(fact)
    for word in nested:
        value = Attribute(value, word)
        walker.facts.mention(value, node)
    return value


def bind_import(walker: Walker, name: str, value: Expression) -> None:
    walker.scopes.bind(name, value, scope=0).private = True


def add_constant(
    walker: Walker, node: Node, name: Node | None, arguments: Sequence[Node], body: Node | None
) -> None:
    """Add a constant to the current enum. One with a body is a subclass of the enum."""
    enum = Defined(walker.scopes.index)
    walker.scopes.bind(walker.text(name), declared=enum)
    if arguments:
        calls.invoke(walker, own_constructor(walker), arguments, node)
    if body is not None:
        subclass = new_class(walker, node, name, "")
        subclass.bases = [enum]
        with walker.scopes.enter(subclass):
            walker.visit_all(body.named_children)
