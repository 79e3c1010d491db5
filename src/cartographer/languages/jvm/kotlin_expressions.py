"""Kotlin's types, names, operators and control flow."""

from tree_sitter import Node

from cartographer.languages.lowering import assignment, control, values
from cartographer.languages.lowering.builder import joined, literal
from cartographer.languages.lowering.grammar import of_type
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.nominal.expressions import BOOLEAN, added, class_literal, item_of
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Attribute,
    Expression,
    Name,
    Signature,
    Typed,
    either,
)
from cartographer.records.facts import Function, Variable
from cartographer.records.keys import method_key

STATED_TYPE = of_type("user_type", "nullable_type", "function_type", "parenthesized_type")
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_BUILT_IN = frozenset({"String", "Int", "Long", "Boolean", "Unit", "Any", "Double", "Char"})
_GET, _SET, _PLUS_ASSIGN = map(method_key, ("get", "set", "plusAssign"))


def call_key(name: str) -> str:
    """Calling a class looks like calling a function, so a capitalised name is its own key."""
    return name if name[:1].isupper() else method_key(name)


def after(node: Node | None, token: str) -> Node | None:
    """What follows a keyword or sign among a node's children."""
    found = first(node, token)
    following = found.next_named_sibling if found else None
    while following is not None and following.is_extra:
        following = following.next_named_sibling
    return following


# Types


def stated(walker: Walker, node: Node | None) -> Expression | None:
    """The type that a declaration states."""
    return walker.visit(node and STATED_TYPE(node))


def type_name(walker: Walker, node: Node) -> Name:
    name = walker.text(node)
    if name in _BUILT_IN:
        return Name(name, 0)
    named = Name(name, walker.scopes.index)
    walker.facts.mention(named, node)
    return named


def function_type(walker: Walker, node: Node) -> Signature:
    walker.field(node, "receiver")
    parameters = values.types_in(walker, first(node, "function_type_parameters"))
    return Signature(tuple(parameters), walker.visit(node.children[-1]))


# Names


def variable_named(walker: Walker, name: str) -> Variable | None:
    """The local, parameter or property of that name declared so far around this place."""
    scopes, shown = walker.scopes.all, walker.scopes.visible.get(name)
    while type(shown) is Typed:
        shown = shown.of
    index = shown.scope if type(shown) is Name else walker.scopes.index
    while index > 0 and name not in scopes[index].variables:
        index = scopes[index].parent
    return scopes[index].variables.get(name)


def this(walker: Walker, node: Node) -> Expression | None:
    label = walker.text(first(node, "type_identifier"))
    if label[:1].isupper():
        return Typed(Name(label, walker.scopes.index))
    return walker.scopes.visible.get("this") or walker.scopes.receiver()


def navigation(walker: Walker, node: Node) -> Expression | None:
    owner, suffix = walker.visit(node.children[0]), node.children[-1]
    name, is_reference = member_name(walker, suffix), first(suffix, "::")
    # `Order.Companion` and `Order::class.java` are lowered as what stands before the dot.
    if name == "Companion" or (name == "java" and type(owner) is Typed):
        return owner
    if is_reference and name == "class":
        return class_literal(owner)
    member = Attribute(owner, call_key(name) if is_reference else name)
    walker.facts.mention(member, suffix)
    return member


def member_name(walker: Walker, suffix: Node) -> str:
    children = suffix.children
    return walker.text(children[-1]) if children else ""


def callable_reference(walker: Walker, node: Node) -> Expression:
    owner, name = walker.visit(first(node, "type_identifier")), member_name(walker, node)
    if name == "class":
        return class_literal(owner)
    key = call_key(name)
    member = Attribute(owner, key) if owner else Name(key, walker.scopes.index)
    walker.facts.mention(member, node)
    return member


# Values


def string(walker: Walker, node: Node) -> Expression:
    decode = str if walker.text(node).startswith('"""') else values.unescape
    pieces: list[Expression | None] = []
    for piece in node.named_children:
        spelling = walker.text(piece)
        if piece.type == "string_content":
            pieces.append(literal(decode(spelling)))
        elif spelling.startswith("'"):
            # A raw string has no escapes, so it inserts a character instead: `${'$'}`.
            pieces.append(values.quoted(walker, piece))
        else:
            pieces.append(walker.visit(piece))
    return joined(pieces)


def arithmetic(walker: Walker, node: Node) -> Expression | None:
    children = node.children
    left, right = walker.visit(children[0]), walker.visit(children[-1])
    method = _OPERATORS.get(children[1].type, "")
    walker.facts.operator(left, method_key(method), node, right)
    return added(left, right) if method == "plus" else left


def indexing(walker: Walker, node: Node) -> Expression | None:
    whole, keys = walker.visit(node.children[0]), parts(node.children[-1])
    return walker.facts.operator(whole, _GET, node, *walker.visit_all(keys))


# Assignment


def assign(walker: Walker, node: Node) -> None:
    target, value = node.children[0], walker.visit(node.children[-1])
    steps = parts(target)
    if not first(node, "="):
        place = walker.reference(target)
        walker.facts.operator(place, _PLUS_ASSIGN, node, value)
        variable = walker.scopes.local(place.name) if type(place) is Name else None
        if variable and first(node, "+="):
            variable.values.append(added(place, value))
    elif steps and steps[-1].type == "indexing_suffix":
        whole, keys = _follow(walker, steps[:-1]), walker.visit_all(parts(steps[-1]))
        walker.facts.operator(whole, _SET, node, *keys, value)
    else:
        assignment.assign_reference(walker, target, value)


def assigned_place(walker: Walker, node: Node) -> Expression | None:
    steps = parts(node)
    return walker.reference(steps[0]) if len(steps) == 1 else _follow(walker, steps)


def _follow(walker: Walker, steps: list[Node]) -> Expression | None:
    """The value of `a.b[c]`, which on the left of `=` is a flat list."""
    value = walker.visit(steps[0]) if steps else None
    for step in steps[1:]:
        if step.type == "navigation_suffix":
            value = Attribute(value, member_name(walker, step))
        else:
            value = walker.facts.operator(value, _GET, step, *walker.visit_all(parts(step)))
    return value


def declare_all(walker: Walker, node: Node | None, value: Expression | None) -> None:
    """Declare one local, or the several that take a value apart."""
    if node is not None and node.type == "variable_declaration":
        name = walker.text(first(node, "simple_identifier"))
        walker.scopes.declare_local(name, value, stated(walker, node))
        return
    for number, part in enumerate(parts(node), 1):
        declare_all(walker, part, value and Attribute(value, f"component{number}"))


# Control flow


def for_each(walker: Walker, node: Node) -> None:
    item = item_of(walker.visit(after(node, "in")))
    declare_all(walker, first(node, "variable_declaration", "multi_variable_declaration"), item)
    walker.visit(first(node, "control_structure_body"))


def check(walker: Walker, node: Node) -> Typed:
    """`is` or `in`. A smart cast lasts to the end of the `if` or block that holds its test."""
    subject = node.children[0]
    walker.visit(subject)
    tested = walker.visit(node.children[-1])
    if first(node, "is"):
        _narrow(walker, subject, tested)
    return BOOLEAN


def _narrow(walker: Walker, subject: Node | None, tested: Expression | None) -> None:
    if subject is not None and subject.type == "simple_identifier":
        walker.scopes.widen(walker.text(subject))
        walker.scopes.narrow(walker.text(subject), tested)


def if_(walker: Walker, node: Node) -> Expression | None:
    condition = walker.child(node, "condition")
    with walker.scopes.block():
        walker.visit(condition)
        taken = control.guarded_arm(walker, walker.child(node, "consequence"), node)
    if condition is not None and first(condition, "!is"):
        # The other branch, or the code after an early return, knows the type.
        _narrow(walker, condition.children[0], stated(walker, condition))
    return either(taken, walker.guarded(walker.child(node, "alternative")))


def when(walker: Walker, node: Node) -> Expression | None:
    head = first(node, "when_subject")
    subject = next(reversed(parts(head)), None)
    value = walker.visit(subject)
    if declaration := first(head, "variable_declaration"):
        declare_all(walker, declaration, value)
        subject = first(declaration, "simple_identifier")
    entries = [each for each in node.named_children if each.type == "when_entry"]
    return either(*[_when_entry(walker, entry, subject) for entry in entries])


def _when_entry(walker: Walker, entry: Node, subject: Node | None) -> Expression | None:
    tested = None
    with walker.scopes.block():
        for condition in parts(entry)[:-1]:
            test = first(condition, "type_test")
            if first(test, "is"):
                tested = either(tested, stated(walker, test))
                _narrow(walker, subject, tested)
            else:
                walker.visit(condition)
        return control.guarded_arm(walker, first(entry, "control_structure_body"), entry.parent)


def jump(walker: Walker, node: Node) -> None:
    keyword = node.children[0].type
    if keyword == "throw":
        control.failure(walker, node)
        return
    value, found = values.last_value(walker, node), walker.scopes.enclosing(Function)
    # A label leaves a lambda, and a bare `return` leaves the named function around it.
    if found and (keyword == "return") == bool(found[1].name):
        walker.facts.add_return(value)
