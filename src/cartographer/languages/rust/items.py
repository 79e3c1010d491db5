"""Rust's items: modules, types, traits, `impl` blocks and functions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from cartographer.languages.documentation import comment_above, comment_text
from cartographer.languages.lowering.definitions import new_class, new_function
from cartographer.languages.rust import types
from cartographer.languages.rust.attributes import attributes_above, decorate, marks_test
from cartographer.languages.rust.paths import resolve, steps_of
from cartographer.languages.rust.patterns import match
from cartographer.languages.rust.walker import RustWalker
from cartographer.languages.syntax import first, line, parts
from cartographer.records.expressions import (
    Alias,
    Applied,
    Defined,
    Expression,
    Receiver,
    last_name,
)
from cartographer.records.facts import Class, Function, ImportFact, Namespace, Parameter
from cartographer.records.keys import method_key, payload_key

_PATH_ATTRIBUTE = re.compile(r'#\[path\s*=\s*"([^"]+)"')


def source_file(walker: RustWalker, node: Node) -> None:
    comments = [walker.text(each).rstrip() for each in node.children if each.is_extra]
    inner = [each for each in comments if each[2:3] == "!"]
    walker.scopes.module.doc = comment_text("\n".join(inner))
    walker.in_test = marks_test(walker.text(first(node, "inner_attribute_item")))
    walker.visit_all(node.named_children)


@contextmanager
def _inside(walker: RustWalker, item: Node) -> Iterator[list[Node]]:
    """For a `with` block that lowers an item. It is given the item's attributes."""
    attributes = attributes_above(item)
    outer = walker.in_test, walker.self_type, walker.items, walker.modules
    walker.in_test |= any(map(marks_test, map(walker.text, attributes)))
    try:
        with walker.scopes.region():
            yield attributes
    finally:
        walker.in_test, walker.self_type, walker.items, walker.modules = outer


def _open(
    walker: RustWalker, item: Node, attributes: list[Node], definition: Class | Function
) -> Defined:
    """Bind an item's name, apply its attributes, and stay in its scope until the region ends."""
    scopes, name = walker.scopes, definition.name
    above = comment_above(item)
    definition.doc = comment_above(attributes[0]) if attributes and not above else above
    definition.public, definition.test = walker.text(item.child(0)) == "pub", walker.in_test
    defined = Defined(scopes.add(definition))
    walker.bind_item(method_key(name) if type(definition) is Function else name, defined)
    decorate(walker, defined, attributes)
    scopes.index, scopes.guard = defined.scope, "always"
    return defined


def _name(walker: RustWalker, node: Node) -> str:
    return walker.field_text(node, "name").removeprefix("r#")


# Modules


def module(walker: RustWalker, node: Node) -> None:
    name, body = _name(walker, node), walker.child(node, "body")
    with _inside(walker, node) as attributes:
        if body is None:
            stated = _PATH_ATTRIBUTE.search("".join(map(walker.text, attributes)))
            inline = "".join(f"{outer}/" for outer, _ in walker.modules)
            file = f"={inline}{stated[1]}" if stated else f"./{inline}{name}"
            walker.bind_item(name, walker.facts.add_import(ImportFact(file, "", line(node))))
            return
        with walker.scopes.enter(Namespace(walker.items, {})) as defined:
            walker.bind_item(name, defined)
            walker.items, walker.modules = defined.scope, [*walker.modules, (name, defined.scope)]
            walker.visit(body)


def extern_crate(walker: RustWalker, node: Node) -> None:
    name = _name(walker, node)
    crate = walker.facts.add_import(ImportFact("crate" if name == "self" else name, "", line(node)))
    walker.bind_item(walker.field_text(node, "alias") or name, crate)


def constant(walker: RustWalker, node: Node) -> None:
    walker.bind_item(_name(walker, node), walker.field(node, "value"), walker.field(node, "type"))


# Types


def type_definition(walker: RustWalker, node: Node) -> None:
    cls, body = new_class(walker, node, _name(walker, node)), walker.child(node, "body")
    with _inside(walker, node) as attributes:
        defined = _open(walker, node, attributes, cls)
        cls.type_parameters = types.declare_parameters(walker, node)
        walker.self_type = defined
        if node.type == "trait_item":
            cls.kind, walker.self_type = "interface", Receiver(defined.scope)
            cls.bases = [*filter(None, walker.visit_all(parts(walker.child(node, "bounds"))))]
            walker.visit(body)
        elif node.type == "enum_item":
            for variant in [each for each in parts(body) if each.type == "enum_variant"]:
                _add_field(walker, variant, _name(walker, variant), defined)
                for field, name, type_ in _fields(walker, walker.child(variant, "body")):
                    _add_field(walker, field, payload_key(_name(walker, variant), name), type_)
        else:
            for field, name, type_ in _fields(walker, body):
                _add_field(walker, field, name, type_)


def _fields(walker: RustWalker, body: Node | None) -> Iterator[tuple[Node, str, Expression | None]]:
    if body is not None and body.type == "ordered_field_declaration_list":
        for position, type_ in enumerate(body.children_by_field_name("type")):
            yield type_, str(position), walker.visit(type_)
    for field in parts(body):
        if field.type == "field_declaration":
            yield field, _name(walker, field), walker.field(field, "type")


def _add_field(walker: RustWalker, node: Node, name: str, type_: Expression | None) -> None:
    field = walker.scopes.bind(name, declared=type_)
    field.line = line(node)
    decorate(walker, field, attributes_above(node))


def alias(walker: RustWalker, node: Node) -> None:
    with walker.scopes.region():
        parameters = tuple(types.declare_parameters(walker, node))
        type_ = walker.field(node, "type") or walker.field(node, "bounds")
    walker.bind_item(_name(walker, node), Alias(type_, parameters))


def impl(walker: RustWalker, node: Node) -> None:
    target = walker.child(node, "type")
    while target is not None and target.type in ("reference_type", "dynamic_type"):
        target = target.named_children[-1]
    steps = steps_of(walker, target)
    cls = new_class(
        walker, node, steps[-1] if steps[-1].isidentifier() else "impl", "", "extension"
    )
    with _inside(walker, node) as attributes, walker.scopes.enter(cls) as defined:
        decorate(walker, defined, attributes)
        types.declare_parameters(walker, node)
        walker.self_type = walker.field(node, "type")
        cls.extends = resolve(walker, steps, node)
        trait = walker.field(node, "trait")
        cls.bases = [trait] if trait else []
        walker.field(node, "body")
        _adopt_standard_trait(walker, cls, trait)
    # A type's own method wins over a trait's of the same name.
    for variable in cls.variables.values():
        variable.fallback = trait is not None


def _adopt_standard_trait(walker: RustWalker, cls: Class, trait: Expression | None) -> None:
    """Let `Deref` forward members, and `Iterator` give its items."""
    stated = {
        name: value.type
        for name, variable in cls.variables.items()
        for value in variable.values
        if type(value) is Alias
    }
    if last_name(trait) == "Deref":
        walker.scopes.bind("pointee", declared=stated.get("Target"))
    elif last_name(trait) in ("Iterator", "IntoIterator") and "Item" in stated:
        cls.bases = [Applied(trait, (stated["Item"],))]


# Functions


def function(walker: RustWalker, node: Node) -> None:
    owner, definition = walker.scopes.current, new_function(walker, node, _name(walker, node))
    with _inside(walker, node) as attributes:
        _open(walker, node, attributes, definition)
        if type(owner) is Class:
            walker.scopes.show("self", Receiver(definition.parent))
            definition.kind, definition.abstract = "static", walker.child(node, "body") is None
            definition.public |= owner.kind == "interface" or bool(owner.bases)
        types.declare_parameters(walker, node)
        _signature_and_body(walker, node, definition)


def closure(walker: RustWalker, node: Node) -> Defined:
    definition = new_function(walker, node)
    with walker.scopes.enter(definition) as defined:
        _signature_and_body(walker, node, definition)
    return defined


def _signature_and_body(walker: RustWalker, node: Node, definition: Function) -> None:
    listed = walker.child(node, "parameters")
    has_attributes = first(listed, "attribute_item") is not None
    for parameter in listed.children if listed else ():
        is_typed = parameter.type == "parameter"
        pattern = walker.child(parameter, "pattern") if is_typed else parameter
        if pattern is None or pattern.is_extra or pattern.type == "attribute_item":
            continue
        if pattern.type in ("self", "self_parameter"):
            definition.kind, definition.explicit_receiver = "method", True
        elif pattern.is_named or pattern.type == "_":
            # The map shows parameters' names, so a pattern is named as it is written.
            name = " ".join(walker.text(pattern).split())
            name = f"_{len(definition.parameters) + 1}" if name == "_" else name
            type_ = walker.field(parameter, "type") if is_typed else None
            variable = walker.scopes.add_parameter(Parameter(name), type_)
            if has_attributes:
                decorate(walker, variable, attributes_above(parameter))
            if pattern.type != "identifier":
                match(walker, pattern, walker.scopes.visible[name])
    definition.returns.declared = walker.field(node, "return_type")
    walker.facts.add_return(walker.field(node, "body"))
