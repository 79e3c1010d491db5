"""Declarations, assignments, blocks and loops."""

from tree_sitter import Node

from cartographer.languages.javascript import functions, objects
from cartographer.languages.javascript.keys import DEFAULT
from cartographer.languages.javascript.members import key, stored_under
from cartographer.languages.javascript.modules import export
from cartographer.languages.javascript.naming import give_type, visit_named
from cartographer.languages.javascript.state import ScriptWalker
from cartographer.languages.lowering.assignment import appended, assign, unpack
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Attribute,
    Await,
    Defined,
    Expression,
    Name,
    Receiver,
    Typed,
)
from cartographer.records.facts import Block, Class
from cartographer.records.keys import ANY_KEY, NEXT_ITEM, RANGE_KEY

_EXPORTS = ("exports", "module.exports")
# The other operators, such as `*=`, only compute numbers.
_ASSIGNING_SIGNS = ("=", "||=", "&&=", "??=")


def declaration(walker: ScriptWalker, node: Node) -> None:
    home = _declaring_scope(walker, is_var=node.type == "variable_declaration")
    for declarator in parts(node):
        _declare(walker, declarator, home)


def _declaring_scope(walker: ScriptWalker, *, is_var: bool) -> int:
    """The scope that takes a declaration's names. With `var` they outlive their block."""
    scopes, home = walker.scopes.all, walker.scopes.index
    while type(scopes[home]) is Block and is_var:
        home = scopes[home].parent
    return home


def _declare(walker: ScriptWalker, declarator: Node, home: int) -> None:
    target = walker.child(declarator, "name")
    node, stated = walker.child(declarator, "value"), walker.child(declarator, "type")
    has_type = stated is not None and not (node and _lists_overloads(stated))
    declared = walker.visit(stated) if has_type else None
    if target is None or target.type != "identifier":
        value = walker.visit(node)
        _bind_pattern(walker, target, Typed(declared, value) if declared else value, home)
        return
    name = walker.text(target)
    variable = walker.scopes.bind(name, scope=home)
    value = visit_named(walker, node, name)
    if declared is not None and (definition := walker.definition(value)):
        give_type(walker, value, declared)
        # A constant's literal is more exact than its declared type, unless the literal is empty.
        is_empty = type(definition) is Class and not definition.variables
        if first(declarator.parent, "const") and not is_empty:
            declared = None
    if value := functions.with_jsdoc(walker, value, declarator):
        variable.values.append(value)
    if declared is not None:
        variable.declared = declared


def _bind_pattern(
    walker: ScriptWalker, pattern: Node | None, value: Expression | None, home: int
) -> None:
    for name, part in unpack(walker, pattern, value):
        walker.scopes.bind(walker.text(name), part, scope=home)


def _lists_overloads(annotation: Node) -> bool:
    """Whether a type holds only a function's overloads, which add nothing to its implementation."""
    listed = annotation.children[-1]
    members = parts(listed) if listed.type == "object_type" else ()
    return len(members) > 1 and all(member.type == "call_signature" for member in members)


# Assignments


def assignment(walker: ScriptWalker, node: Node) -> Expression | None:
    """`a = b`. A definition on the right is named after the left, so the left is read first."""
    children = node.children
    left, sign, right = functions.unwrapped(children[0]), children[1].type, children[-1]
    if sign not in _ASSIGNING_SIGNS and node.type != "assignment_expression":
        tail = walker.visit(right)
        value: Expression | None = appended(walker, left, tail) if sign == "+=" else None
    elif left.type in ("member_expression", "subscript_expression"):
        return _define_member(walker, left, right)
    else:
        is_name = left.type == "identifier"
        value = visit_named(walker, right, walker.text(left)) if is_name else walker.visit(right)
    assign(walker, left, value)
    return value


def assign_name(walker: ScriptWalker, node: Node, value: Expression | None) -> None:
    name = walker.text(node)
    walker.scopes.widen(name)
    if value is not None:
        walker.assignments.append((Name(name, walker.scopes.index), value))


def assign_member(walker: ScriptWalker, node: Node, value: Expression | None) -> None:
    _store(walker, node, walker.visit(node.children[0]), key(walker, parts(node)[-1]), value)


def _define_member(walker: ScriptWalker, left: Node, right: Node) -> Expression | None:
    owner = walker.text(left.children[0])
    if owner in _EXPORTS or (owner == "module" and walker.text(left) in _EXPORTS):
        return _define_export(walker, left, right)
    of, name = walker.visit(left.children[0]), key(walker, parts(left)[-1])
    if name == "prototype":
        return objects.replace_prototype(walker, Typed(of), right)
    if extension := objects.extension(walker, of, left):
        with walker.scopes.enter(extension):
            return objects.add_property(walker, name, right)
    # Inside a function, `socket.onopen = () => {}` sets a callback and does not define a method.
    is_callback = type(of) is not Receiver and walker.is_in_named_function()
    is_definition = name.isidentifier() and not is_callback
    value = visit_named(walker, right, name) if is_definition else walker.visit(right)
    functions.bind_this(walker, value if type(value) is Defined else None, of)
    if function := walker.definition(value):
        function.public = not name.startswith("_")
    _store(walker, left, of, name, value)
    return value


def _store(
    walker: ScriptWalker, left: Node, of: Expression | None, name: str, value: Expression | None
) -> None:
    walker.facts.mention(Attribute(of, name), left, assigned=True)
    name = stored_under(walker, of, name)
    if name != ANY_KEY and type(of) is Receiver:
        walker.facts.add_field(of, name, functions.with_jsdoc(walker, value, left), left)
    elif name != ANY_KEY:
        walker.facts.store(of, name, value)


def _define_export(walker: ScriptWalker, left: Node, right: Node) -> Expression | None:
    """`module.exports = right`, or `exports.name = right`."""
    if walker.text(left) in _EXPORTS:
        name, value = DEFAULT, visit_named(walker, right, "" if right.type == "object" else DEFAULT)
    else:
        name = key(walker, parts(left)[-1])
        value = visit_named(walker, right, name)
        functions.bind_this(walker, value, Defined(0))
    walker.is_commonjs = True
    export(walker, name, value)
    return value


# Control flow


def block(walker: ScriptWalker, node: Node) -> None:
    has_locals = first(node, "lexical_declaration", "class_declaration")
    with walker.scopes.block() if has_locals else walker.scopes.region():
        functions.statements(walker, node)


def for_in(walker: ScriptWalker, node: Node) -> None:
    items = walker.field(node, "right")
    is_of = first(node, "of") is not None
    item: Expression = Await(Attribute(items, NEXT_ITEM)) if is_of else Attribute(items, RANGE_KEY)
    with walker.scopes.block():
        home = _declaring_scope(walker, is_var=walker.field_text(node, "kind") == "var")
        target = walker.child(node, "left")
        if target is not None and target.type != "identifier":
            # Through one variable, all the names of a pattern come from the same item.
            walker.scopes.bind("<item>", item)
            item = Name("<item>", walker.scopes.index)
        _bind_pattern(walker, target, item, home)
        walker.field(node, "body")
