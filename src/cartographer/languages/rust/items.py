"""Rust's items: modules, types, traits, `impl` blocks and functions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from tree_sitter import Node

from cartographer.languages.documentation import comment_above, comment_text
from cartographer.languages.lowering import lowers
from cartographer.languages.rust.patterns import Patterns, payload_key
from cartographer.languages.syntax import end_line, first, line, parts, text
from cartographer.records.expressions import (
    Alias,
    Applied,
    Defined,
    Expression,
    Receiver,
    Signature,
    TypeParameter,
    either,
    last_name,
)
from cartographer.records.facts import Class, Function, ImportFact, Namespace, Parameter

_TEST_ATTRIBUTE = re.compile(
    r"#!?\[(?:(?:\w+::)*(?:\w+_test|test|rstest|test_case|bench)\b|cfg\((?:all\()?test\b)"
)
_PATH_ATTRIBUTE = re.compile(r'#\[path\s*=\s*"([^"]+)"')
# An attribute that may declare a route, such as `#[get("/users")]`.
_ROUTE_ATTRIBUTE = re.compile(r'#\[([\w:]+)\(\s*"(/[^"]*|)"')

_Definition = TypeVar("_Definition", Class, Function)


class Items(Patterns):
    def __init__(self) -> None:
        super().__init__()
        self._in_test = False

    @lowers("source_file")
    def _file(self, node: Node) -> None:
        inner = [each for each in node.children if each.is_extra and self.text(each)[2:3] == "!"]
        self.module.doc = comment_text("\n".join(self.text(each).rstrip() for each in inner))
        self._in_test = bool(_TEST_ATTRIBUTE.match(self.text(first(node, "inner_attribute_item"))))
        self.visit_all(node.named_children)

    @contextmanager
    def _item(self, node: Node) -> Iterator[list[Node]]:
        """Be inside an item, and give its attributes."""
        attributes = _attributes(node)
        outer = self._in_test, self.self_type, self.self_value, self.items
        self._in_test |= any(map(_TEST_ATTRIBUTE.match, map(self.text, attributes)))
        with self.braces():
            yield attributes
        self._in_test, self.self_type, self.self_value, self.items = outer

    def _describe(self, definition: _Definition, node: Node, attributes: list[Node]) -> _Definition:
        """Fill in what an item says of itself, and bind its name."""
        definition.doc = comment_above(node) or (comment_above(attributes[0]) if attributes else "")
        definition.public = self.text(node.child(0)) == "pub"
        definition.test = self._in_test
        key = f"{definition.name}()" if type(definition) is Function else definition.name
        self.bind(key, Defined(len(self.scopes)), scope=self._holder())
        return definition

    def _holder(self) -> int:
        """The scope that an item at this point belongs to."""
        return self.scope if type(self.scopes[self.scope]) is Class else self.items

    # Modules

    @lowers("mod_item")
    def _module_item(self, node: Node) -> None:
        name, body = _name(node), node.child_by_field_name("body")
        with self._item(node) as attributes:
            if body is None:
                stated = _PATH_ATTRIBUTE.search("".join(map(self.text, attributes)))
                inline = "".join(f"{outer}/" for outer, _ in self.modules)
                file = f"={inline}{stated[1]}" if stated else f"./{inline}{name}"
                self.bind(name, self.import_(ImportFact(file, "", line(node))), scope=self.items)
                return
            with self.enter(Namespace(self.items, {})) as module:
                self.bind(name, module, scope=self.items)
                self.items = module.scope
                self.modules.append((name, module.scope))
                self.visit(body)
                self.modules.pop()

    @lowers("extern_crate_declaration")
    def _extern_crate(self, node: Node) -> None:
        name = _name(node)
        crate = self.import_(ImportFact("crate" if name == "self" else name, "", line(node)))
        self.bind(self.field_text(node, "alias") or name, crate, scope=self.items)
        if any("macro_use" in self.text(each) for each in _attributes(node)):
            self.namespace.wildcards.append(crate)

    # Types

    @lowers("struct_item", "union_item", "enum_item", "trait_item")
    def _type_definition(self, node: Node) -> None:
        with self._item(node) as attributes:
            cls = Class(self.scope, {}, _name(node), line(node), end_line(node))
            with self.enter(self._describe(cls, node, attributes)) as defined:
                cls.type_parameters = self._type_parameters(node)
                self.self_type = defined
                body = node.child_by_field_name("body")
                if node.type == "trait_item":
                    cls.kind, self.self_type = "interface", Receiver(defined.scope)
                    bounds = self.visit_all(parts(node.child_by_field_name("bounds")))
                    cls.bases = [bound for bound in bounds if bound]
                    self.visit(body)
                elif node.type == "enum_item":
                    self._variants(body, defined)
                else:
                    for name, type_ in self._fields(body):
                        self.bind(name, declared=type_)

    def _variants(self, body: Node | None, enum: Defined) -> None:
        for variant in parts(body):
            if variant.type == "enum_variant":
                self.bind(_name(variant), declared=enum)
                for field, type_ in self._fields(variant.child_by_field_name("body")):
                    self.bind(payload_key(_name(variant), field), declared=type_)

    def _fields(self, body: Node | None) -> list[tuple[str, Expression | None]]:
        if body is not None and body.type == "ordered_field_declaration_list":
            types = self.visit_all(body.children_by_field_name("type"))
            return [(str(position), type_) for position, type_ in enumerate(types)]
        fields = [each for each in parts(body) if each.type == "field_declaration"]
        return [(_name(field), self.field(field, "type")) for field in fields]

    @lowers("type_item", "associated_type")
    def _alias(self, node: Node) -> None:
        with self.braces():
            parameters = tuple(self._type_parameters(node))
            type_ = self.field(node, "type") or self.field(node, "bounds")
        self.bind(_name(node), Alias(type_, parameters), scope=self._holder())

    @lowers("const_item", "static_item")
    def _constant(self, node: Node) -> None:
        self.bind(_name(node), self.field(node, "value"), self.field(node, "type"), self._holder())

    def _type_parameters(self, node: Node) -> list[str]:
        listed = parts(node.child_by_field_name("type_parameters"))
        own = [each for each in listed if each.type == "type_parameter"]
        if not own:
            return []
        bounds = {_name(each): [each.child_by_field_name("bounds")] for each in own}
        for predicate in parts(first(node, "where_clause")):
            stated = bounds.get(self.field_text(predicate, "left"), [])
            stated.append(predicate.child_by_field_name("bounds"))
        # A bound may name any of the parameters, so all are declared first.
        for name in bounds:
            self.declare(name)
        for name, nodes in bounds.items():
            bound = either(*[self.visit(each) for each in nodes])
            # A closure learns its parameters' types only from a signature that it meets directly.
            value = Alias(bound) if type(bound) is Signature else TypeParameter(name, bound)
            self.assign(self.visible[name], value)
        return list(bounds)

    @lowers("impl_item")
    def _impl(self, node: Node) -> None:
        target = node.child_by_field_name("type")
        while target is not None and target.type in ("reference_type", "dynamic_type"):
            target = target.named_children[-1]
        steps = self.steps(target)
        name = steps[-1] if steps[-1].isidentifier() else "impl"
        cls = Class(self.scope, {}, name, line(node), end_line(node), kind="extension")
        with self._item(node), self.enter(cls):
            self._type_parameters(node)
            self.self_type = self.field(node, "type")
            cls.extends = self.path(steps, node)
            trait = self.field(node, "trait")
            cls.bases = [trait] if trait else []
            self.field(node, "body")
            self._adopt_standard_trait(cls, trait)
        # A type's own method wins over a trait's of the same name.
        for variable in cls.variables.values():
            variable.fallback = trait is not None

    def _adopt_standard_trait(self, cls: Class, trait: Expression | None) -> None:
        """Let `Deref` forward members, and `Iterator` give its items."""
        stated = {
            name: value.type
            for name, variable in cls.variables.items()
            for value in variable.values
            if type(value) is Alias
        }
        if last_name(trait) == "Deref":
            self.bind("pointee", declared=stated.get("Target"))
        elif last_name(trait) in ("Iterator", "IntoIterator") and "Item" in stated:
            cls.bases = [Applied(trait, (stated["Item"],))]

    # Functions

    @lowers("function_item", "function_signature_item")
    def _function(self, node: Node) -> None:
        owner, body = self.scopes[self.scope], node.child_by_field_name("body")
        function = Function(self.scope, {}, _name(node), line(node), end_line(node))
        with self._item(node) as attributes:
            with self.enter(self._describe(function, node, attributes)) as defined:
                if type(owner) is Class:
                    self.self_value = Receiver(function.parent)
                    function.kind, function.abstract = "static", body is None
                    function.public |= owner.kind == "interface" or bool(owner.bases)
                self._type_parameters(node)
                self.function_body(function, node)
            for attribute in attributes:
                if route := _ROUTE_ATTRIBUTE.match(self.text(attribute)):
                    maker = self.path(f"{route[1]}()".split("::"), attribute)
                    made = self.call(maker, [self.literal(route[2])], attribute)
                    self.decorate(defined, made, attribute)

    def function_body(self, function: Function, node: Node) -> None:
        """Lower the parameters, result and body of the function or closure that is entered."""
        listed = node.child_by_field_name("parameters")
        for parameter in listed.children if listed else ():
            is_typed = parameter.type == "parameter"
            pattern = parameter.child_by_field_name("pattern") if is_typed else parameter
            if pattern is None or pattern.is_extra or pattern.type == "attribute_item":
                continue
            if pattern.type in ("self", "self_parameter"):
                function.kind, function.explicit_receiver = "method", True
            elif pattern.is_named or pattern.type == "_":
                # The map shows parameters' names, so a pattern is named as it is written.
                name = " ".join(self.text(pattern).split())
                name = f"_{len(function.parameters) + 1}" if name == "_" else name
                type_ = self.field(parameter, "type") if is_typed else None
                self.declare_parameter(Parameter(name), type_)
                if pattern.type != "identifier":
                    self.match(pattern, self.visible[name])
        function.returns.declared = self.field(node, "return_type")
        self.give_back(self.field(node, "body"))


def _name(node: Node) -> str:
    return text(node.child_by_field_name("name")).removeprefix("r#")


def _attributes(node: Node) -> list[Node]:
    """The attributes above an item, from the top."""
    found = []
    above = node.prev_sibling
    while above is not None and (above.is_extra or above.type == "attribute_item"):
        if not above.is_extra:
            found.append(above)
        above = above.prev_sibling
    return found[::-1]
