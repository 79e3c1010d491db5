"""Classes, interfaces, enums and type aliases."""

from tree_sitter import Node

from cartographer.languages.javascript import annotations, functions
from cartographer.languages.javascript.functions import FUNCTIONS, new_class, unwrapped
from cartographer.languages.javascript.keys import CONSTRUCTOR
from cartographer.languages.javascript.members import key
from cartographer.languages.javascript.naming import visit_named
from cartographer.languages.javascript.state import ScriptWalker
from cartographer.languages.lowering import values
from cartographer.languages.syntax import first, line, parts
from cartographer.records.expressions import Defined, Expression
from cartographer.records.facts import Class, ClassKind, Function, FunctionKind, Variable
from cartographer.records.keys import ANY_KEY, CALL

_MODIFIERS: dict[str, FunctionKind] = {"get": "getter", "set": "setter", "static": "static"}
_HIDDEN = ("private", "protected")
_FIELDS = frozenset({"field_definition", "public_field_definition", "property_signature"})
_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})

_extended_class = values.generic_type("value", "type_arguments")


def declaration(walker: ScriptWalker, node: Node) -> Defined:
    name = walker.field_text(node, "name")
    defined = _define(walker, node, name, "class" if "class" in node.type else "interface")
    walker.scopes.bind(name, defined)
    return defined


def expression(walker: ScriptWalker, node: Node) -> Defined:
    own = walker.field_text(node, "name")
    name = walker.names.pop(node.id, own)
    with walker.scopes.block():
        defined = _define(walker, node, own or name, "class")
        if own:
            walker.scopes.bind(own, defined)
    return defined


def object_type(walker: ScriptWalker, node: Node) -> Defined:
    with walker.scopes.enter(new_class(walker, node, "", "interface")) as defined:
        _add_members(walker, node)
    return defined


def type_alias(walker: ScriptWalker, node: Node) -> None:
    name, value = walker.field_text(node, "name"), walker.child(node, "value")
    if value is not None and value.type == "object_type":
        walker.scopes.bind(name, _define(walker, node, name, "interface"))
    else:
        walker.scopes.bind(name, annotations.alias(walker, node))


def enum(walker: ScriptWalker, node: Node) -> Defined:
    name = walker.field_text(node, "name")
    with walker.scopes.enter(new_class(walker, node, name, "class")) as defined:
        for member in parts(walker.child(node, "body")):
            member_name = key(walker, walker.child(member, "name") or member)
            walker.scopes.bind(member_name, walker.field(member, "value"))
    walker.scopes.bind(name, defined)
    return defined


def _define(walker: ScriptWalker, node: Node, name: str, kind: ClassKind) -> Defined:
    scopes = walker.scopes
    with scopes.block() if walker.child(node, "type_parameters") else scopes.region():
        definition = new_class(walker, node, name, kind)
        definition.type_parameters = annotations.bind_type_parameters(walker, node)
        definition.bases = [base for base in _bases(walker, node) if base is not None]
        definition.abstract = node.type == "abstract_class_declaration"
        with scopes.enter(definition) as defined:
            _add_members(walker, walker.child(node, "body") or walker.child(node, "value"))
    functions.decorate(walker, defined, node.children_by_field_name("decorator"))
    return defined


def _bases(walker: ScriptWalker, node: Node) -> list[Expression | None]:
    bases = []
    for clause in parts(first(node, "class_heritage", "extends_type_clause")):
        if clause.type == "extends_clause":
            bases.append(_extended_class(walker, clause))
        else:
            bases += walker.visit_all(parts(clause) if "clause" in clause.type else [clause])
    return bases


# Members


def _add_members(walker: ScriptWalker, body: Node | None) -> None:
    outer = walker.this
    # TypeScript's grammar puts a method's decorators before it, and JavaScript's inside it.
    decorators: list[Node] = []
    for node in parts(body):
        if node.type == "decorator":
            decorators.append(node)
            continue
        member = _add_member(walker, node)
        if decorators or walker.child(node, "decorator"):
            own = node.children_by_field_name("decorator")
            functions.decorate(walker, member, decorators + own)
            decorators = []
    walker.this = outer


def _add_member(walker: ScriptWalker, node: Node) -> Defined | Variable | None:
    scopes, kind = walker.scopes, node.type
    if kind in _METHODS:
        return add_method(walker, node)
    function_kind: FunctionKind = "static" if first(node, "static") else "method"
    walker.this = functions.receiver(function_kind, scopes.index)
    if kind in _FIELDS:
        return _add_field(walker, node, function_kind)
    if kind == "index_signature":
        scopes.bind(ANY_KEY, declared=walker.field(node, "type"))
    elif kind in ("call_signature", "construct_signature"):
        signature = functions.define(walker, node, "", "method")
        scopes.bind(CALL, signature)
        function = walker.definition(signature)
        if kind == "construct_signature" and type(function) is Function:
            function.returns.declared = walker.field(node, "type")
    else:
        walker.visit(node)
    return None


def add_method(walker: ScriptWalker, node: Node) -> Defined | None:
    name, owner = key(walker, walker.child(node, "name")), walker.scopes.current
    is_overload = node.type == "method_signature" and _is_followed_by_namesake(walker, node)
    if is_overload or type(owner) is not Class:
        return None
    modifier = first(node, "get", "set") or first(node, "static")
    kind = _MODIFIERS[modifier.type] if modifier else "method"
    is_constructor = name == CONSTRUCTOR and owner.kind == "class"
    return add_function(walker, node, name, "constructor" if is_constructor else kind, node)


def _add_field(walker: ScriptWalker, node: Node, kind: FunctionKind) -> Defined | Variable:
    name = key(walker, walker.child(node, "name") or walker.child(node, "property"))
    value, declared = walker.child(node, "value"), walker.field(node, "type")
    if value is not None and unwrapped(value).type in FUNCTIONS:
        defined = add_function(walker, unwrapped(value), name, kind, node)
        functions.give_signature(walker, defined, declared)
        return defined
    initial = functions.with_jsdoc(walker, visit_named(walker, value, name), node)
    field = walker.scopes.bind(name, initial, declared)
    field.line = line(node)
    return field


def add_function(
    walker: ScriptWalker, node: Node, name: str, kind: FunctionKind, member: Node
) -> Defined:
    """Make a function a member of the current class. `member` is the node with its modifiers."""
    defined = functions.define(walker, node, "" if name == ANY_KEY else name, kind)
    walker.scopes.bind(name, defined)
    function = walker.definition(defined)
    if function and walker.text(first(member, "accessibility_modifier")) in _HIDDEN:
        function.public = False
    if function and (own := node.type in FUNCTIONS and walker.field_text(node, "name")):
        function.variables.setdefault(own, Variable([defined]))
    return defined


def _is_followed_by_namesake(walker: ScriptWalker, signature: Node) -> bool:
    after = signature.next_named_sibling
    while after is not None and after.type in ("comment", "decorator"):
        after = after.next_named_sibling
    name = walker.field_text(signature, "name")
    return after is not None and walker.field_text(after, "name") == name
