"""Go's statements: what they declare, assign and return."""

from collections.abc import Iterable
from itertools import zip_longest

from tree_sitter import Node

from cartographer.languages.go.expressions import RECEIVE, SEND
from cartographer.languages.go.walker import GoWalker
from cartographer.languages.lowering.assignment import appended, assign
from cartographer.languages.lowering.values import bracketed, element_of
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Attribute,
    Defined,
    Expression,
    Part,
    Result,
    Scalar,
    Typed,
)
from cartographer.records.facts import Function
from cartographer.records.keys import RANGE_KEY


def type_switch(walker: GoWalker, node: Node) -> None:
    walker.field(node, "initializer")
    value, alias = walker.field(node, "value"), walker.field_text(node, "alias")
    for case in node.named_children:
        if case.type in ("type_case", "default_case"):
            types = walker.visit_all(_named(case, "type"))
            with walker.scopes.block("branch"):
                if alias:
                    walker.declare(alias, Typed(types[0]) if len(types) == 1 else value)
                walker.visit(first(case, "statement_list"))


def range_clause(walker: GoWalker, node: Node) -> None:
    items, names = walker.field(node, "right"), parts(walker.child(node, "left"))
    if len(names) < 2:
        # Only the linker can tell whether this is a channel.
        walker.facts.operator(items, RECEIVE, node)
    if first(node, ":="):
        values = (Attribute(items, RANGE_KEY), element_of(items))
        for name, value in zip(names, values, strict=False):
            walker.declare(walker.text(name), value)


def send(walker: GoWalker, node: Node) -> None:
    walker.facts.operator(walker.field(node, "channel"), SEND, node, walker.field(node, "value"))


def return_(walker: GoWalker, node: Node) -> None:
    values = walker.visit_all(parts(first(node, "expression_list")))
    if all(value is None or type(value) is Scalar for value in values):
        return
    walker.facts.add_return(bracketed(values))
    if type(values[0]) is Result:
        walker.facts.site(values[0]).returned = True


# Variables


def variables(walker: GoWalker, node: Node) -> None:
    _declare(walker, _named(node, "name"), walker.child(node, "value"), walker.field(node, "type"))


def constants(walker: GoWalker, node: Node) -> None:
    type_ = None
    for constant in parts(node):
        # A constant without a value repeats the one before it, type and all.
        if values := walker.child(constant, "value"):
            type_ = walker.field(constant, "type")
        _declare(walker, _named(constant, "name"), values, type_)


def short_declaration(walker: GoWalker, node: Node) -> None:
    _declare(walker, parts(walker.child(node, "left")), walker.child(node, "right"))


def _declare(
    walker: GoWalker, names: list[Node], right: Node | None, type_: Expression | None = None
) -> None:
    for name, value in _paired(walker, names, right):
        walker.declare(walker.text(name), value, type_)
        if walker.scopes.index == 0:
            _name_function(walker, walker.text(name), value)


def _name_function(walker: GoWalker, name: str, value: Expression | None) -> None:
    """A package's `var save = logged(func() {...})` is listed as the function `save`."""
    while type(value) is Result and (site := walker.facts.site(value)).kind == "call":
        value = site.arguments[-1] if site.arguments else None
    function = walker.scopes.all[value.scope] if type(value) is Defined else None
    if type(function) is Function and name != "_":
        function.name, function.public = name, name[0].isupper()


def assignment(walker: GoWalker, node: Node) -> None:
    targets, appends = parts(walker.child(node, "left")), first(node, "+=")
    for target, value in _paired(walker, targets, walker.child(node, "right")):
        assign(walker, target, appended(walker, target, value) if appends else value)


def assign_variable(walker: GoWalker, node: Node, value: Expression | None) -> None:
    name = walker.text(node)
    if variable := walker.scopes.local(name):
        variable.values += [value] if value else []
    elif name != "_":
        walker.facts.use(name, node)
        walker.facts.store(Defined(0), name, value)


def assign_field(walker: GoWalker, node: Node, value: Expression | None) -> None:
    place = walker.visit(node)
    if type(place) is Attribute:
        walker.facts.store(place.of, place.name, value)


def assign_through_pointer(walker: GoWalker, node: Node, value: Expression | None) -> None:
    """A pointer stands for what it points to."""
    assign(walker, node.named_children[-1] if node.named_child_count else None, value)


def _paired(
    walker: GoWalker, targets: list[Node], right: Node | None
) -> Iterable[tuple[Node, Expression | None]]:
    """Each target with its value. A call may fill several, and `v, ok = m[k]` only one."""
    sources = parts(right) if right is None or right.type == "expression_list" else [right]
    values = walker.visit_all(sources)
    if len(values) == 1 < len(targets) and type(values[0]) is Result:
        values = [Part(values[0], position) for position in range(len(targets))]
    return zip_longest(targets, values[: len(targets)])


def _named(node: Node, field: str) -> list[Node]:
    """The grammar counts the commas between them as part of the field."""
    return [each for each in node.children_by_field_name(field) if each.is_named]
