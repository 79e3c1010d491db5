"""Rust's calls and struct literals."""

from tree_sitter import Node

from cartographer.languages.rust import paths
from cartographer.languages.rust.paths import is_function_name, is_variant, steps_of
from cartographer.languages.rust.types import TRANSPARENT, type_arguments
from cartographer.languages.rust.walker import RustWalker
from cartographer.languages.syntax import parts
from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Container,
    Expression,
    Join,
    Name,
    Receiver,
    Result,
    Scalar,
    Typed,
    either,
)
from cartographer.records.keys import method_key

# These are usually derived, so no definition in the source says what they return.
_COPIES = ("clone", "to_owned")
_CONSTRUCTORS = {"default": 0, "from": 1, "parse": 0, "parse_from": 1}  # With their arities.
# These add their argument to a string or a vector.
_ADDITIONS = ("push_str", "append", "extend")


def call(walker: RustWalker, node: Node) -> Expression | None:
    """A builder's chain can be hundreds of calls long, so it is lowered without recursion."""
    chain = []
    while (
        node.type == "call_expression" and (function := _function(node)).type == "field_expression"
    ):
        chain.append((node, function))
        node = function.children[0]
    value = _first_call(walker, node) if node.type == "call_expression" else walker.visit(node)
    for link, function in reversed(chain):
        name, listed = walker.text(function.children[-1]).removeprefix("r#"), link.children[-1]
        callee = Attribute(value, method_key(name))
        arguments = _arguments(walker, listed)
        result = walker.facts.call(callee, arguments, listed)
        if name in _ADDITIONS and type(value) is Name and len(arguments) == 1:
            _note_addition(walker, value, name, arguments[0])
        _add_type_arguments(walker, link, result)
        value = value if name in _COPIES else result
    return value


def _note_addition(walker: RustWalker, local: Name, method: str, added: Expression | None) -> None:
    """A local string or vector also stands for what is added to it, as with `+=`."""
    variable = walker.scopes.local(local.name)
    if variable and added and type(added) is not Scalar:
        variable.values.append(Join((local, added) if method == "push_str" else (added,)))


def _function(call: Node) -> Node:
    function = call.children[0]
    return function.children[0] if function.type == "generic_function" else function


def _arguments(walker: RustWalker, listed: Node) -> list[Expression | None]:
    return walker.visit_all(listed.named_children)


def _add_type_arguments(walker: RustWalker, call: Node, made: Expression | None) -> None:
    function = call.children[0]
    if function.type == "generic_function":
        stated = type_arguments(walker, function)
        if stated and type(made) is Result:
            walker.facts.site(made).type_arguments = stated


def _first_call(walker: RustWalker, node: Node) -> Expression | None:
    function, listed = _function(node), node.children[-1]
    if function.type in ("identifier", "scoped_identifier"):
        made = _path_call(walker, steps_of(walker, function), listed)
    else:
        made = walker.facts.call(walker.visit(function), _arguments(walker, listed), listed)
    _add_type_arguments(walker, node, made)
    return made


def _path_call(walker: RustWalker, steps: list[str], listed: Node) -> Expression | None:
    *owner, name = steps
    if steps == ["Err"]:
        walker.guarded(listed, "failure")
        return None
    arguments = _arguments(walker, listed)
    if steps in (["Some"], ["Ok"]):
        kind = "Option" if name == "Some" else "Result"
        return Container(kind, tuple(arguments[:1])) if any(arguments) else None
    if is_variant(steps):
        return paths.value_at(walker, steps, listed)
    if not is_function_name(name):
        return walker.facts.call(paths.resolve(walker, steps, listed), arguments, listed, "new")
    if not owner:
        local = walker.scopes.visible.get(name)
        callee = local or paths.resolve(walker, [method_key(name)], listed)
        return walker.facts.call(callee, arguments, listed)
    if owner[-1] in TRANSPARENT:
        return next(iter(arguments), None)
    if owner[0] in ("crate", "super"):
        paths.depend_on(walker, owner, listed)
    paths.note_crate(walker, steps, listed)
    holder = paths.mention(walker, owner, listed)
    is_type_parameter = owner[0] in walker.scopes.visible and not is_function_name(owner[0])
    is_generic = is_type_parameter or type(holder) is Receiver
    callee = Attribute(ClassOf(Typed(holder)) if is_generic else holder, method_key(name))
    result = walker.facts.call(callee, arguments, listed)
    constructs = _CONSTRUCTORS.get(name) == len(arguments) and not is_function_name(owner[-1])
    return either(result, Typed(holder)) if constructs else result


def struct_literal(walker: RustWalker, node: Node) -> Expression | None:
    fields: dict[str, Expression | None] = {}
    for field in parts(walker.child(node, "body")):
        if field.type == "field_initializer":
            fields[walker.field_text(field, "field")] = walker.field(field, "value")
        elif field.type == "shorthand_field_initializer":
            fields[walker.text(field)] = walker.scopes.visible.get(walker.text(field))
        else:
            walker.visit(field)
    steps = steps_of(walker, walker.child(node, "name"))
    if is_variant(steps):
        return paths.value_at(walker, steps, node)
    return walker.facts.call(paths.resolve(walker, steps, node), [], node, "new", fields)
