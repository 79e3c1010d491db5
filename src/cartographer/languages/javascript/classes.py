"""Classes, interfaces, object literals, and the classes that prototypes build."""

import re
from contextlib import nullcontext
from functools import cached_property

from tree_sitter import Node

from cartographer.languages.javascript.annotations import ANY_KEY, member_type
from cartographer.languages.javascript.expressions import ANY_ENTRY
from cartographer.languages.javascript.functions import (
    FUNCTIONS,
    TRANSPARENT,
    documentation,
    receiver_for,
    unwrapped,
)
from cartographer.languages.javascript.keys import CONSTRUCTOR, DEFAULT
from cartographer.languages.javascript.wrappers import Wrappers
from cartographer.languages.lowering import lowers
from cartographer.languages.syntax import end_line, first, line, parts, text
from cartographer.records.expressions import (
    Defined,
    Expression,
    Name,
    Receiver,
    Text,
    either,
)
from cartographer.records.facts import Class, ClassKind, Function, FunctionKind, Variable

_NAMEABLE = frozenset({*FUNCTIONS, "class", "object"})
_MAY_DEFINE = frozenset(
    {*_NAMEABLE, *TRANSPARENT, "call_expression", "assignment_expression", "ternary_expression"}
)
_PROTOTYPE = re.compile(rb"\b(_*[A-Z]\w*)\.prototype")
_SETS_FIELD = re.compile(rb"this[.[][\w$\]]+ = ")
_MODIFIERS: dict[str, FunctionKind] = {"get": "getter", "set": "setter", "static": "static"}
_SIGNATURES = frozenset({"property_signature", "call_signature", "construct_signature"})
_HIDDEN = ("private", "protected")
_FIELDS = frozenset({"field_definition", "public_field_definition", "property_signature"})
_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})


class Classes(Wrappers):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._bytes = source
        # The identity of the object literal that was last given to a call.
        self.argument = 0
        # The functions that are held by name, with the object that holds each.
        self.held: list[tuple[Name, Expression | None]] = []

    # Classes and interfaces

    @lowers("class")
    def class_expression(self, node: Node) -> Defined:
        own = self.field_text(node, "name")
        name = self.names.pop(node.id, own)
        with self.block():
            defined = self.class_(node, own or name, "class")
            if own:
                self.bind(own, defined)
        return defined

    @lowers("object_type")
    def object_type(self, node: Node) -> Defined:
        with self.enter(self.new_class(node, "", "interface")) as defined:
            self._members(node)
        return defined

    def class_(self, node: Node, name: str, kind: ClassKind) -> Defined:
        with self.block() if node.child_by_field_name("type_parameters") else nullcontext():
            definition = self.new_class(node, name, kind)
            definition.type_parameters = self.type_parameters(node)
            definition.bases = [base for base in self._bases(node) if base is not None]
            definition.abstract = node.type == "abstract_class_declaration"
            with self.enter(definition) as defined:
                self._members(node.child_by_field_name("body") or node.child_by_field_name("value"))
        self.apply_decorators(defined, node.children_by_field_name("decorator"))
        return defined

    def new_class(self, node: Node, name: str, kind: ClassKind) -> Class:
        doc = documentation(node) if name and kind != "extension" else ""
        return Class(self.scope, {}, name, line(node), end_line(node), doc, False, kind=kind)

    def _bases(self, node: Node) -> list[Expression | None]:
        bases = []
        for clause in parts(first(node, "class_heritage", "extends_type_clause")):
            if clause.type == "extends_clause":
                bases.append(self.applied(self.field(clause, "value"), clause))
            else:
                bases += self.visit_all(parts(clause) if "clause" in clause.type else [clause])
        return bases

    def _members(self, body: Node | None) -> None:
        outer = self.this
        decorators: list[Node] = []
        for node in parts(body):
            kind = node.type
            if kind not in _METHODS:
                is_static = kind not in _SIGNATURES and first(node, "static")
                self.this = receiver_for("static" if is_static else "method", self.scope)
            if kind == "decorator":
                decorators.append(node)
                continue
            decorators += node.children_by_field_id(self.field_ids["decorator"])
            member: Expression | None = None
            if kind in _METHODS:
                member = self._method(node)
            elif kind in _FIELDS:
                member = self._field(node)
            elif kind == "index_signature":
                self.bind(ANY_KEY, declared=self.field(node, "type"))
            elif kind == "call_signature":
                self.bind("<call>", self.function(node, "", "method"))
            elif kind == "construct_signature":
                signature = self.function(node, "", "method")
                self.bind("<call>", signature)
                if isinstance(made := self.definition(signature), Function):
                    made.returns.declared = self.field(node, "type")
            else:
                self.visit(node)
            if decorators:
                self.apply_decorators(member, decorators)
                decorators = []
        self.this = outer

    def _method(self, node: Node) -> Defined | None:
        name = self.key(node.child_by_field_name("name"))
        owner = self.scopes[self.scope]
        is_overload = node.type == "method_signature" and _is_followed_by_namesake(node)
        if is_overload or type(owner) is not Class:
            return None
        modifier = first(node, "get", "set") or first(node, "static")
        kind = _MODIFIERS[modifier.type] if modifier else "method"
        is_constructor = name == CONSTRUCTOR and owner.kind == "class"
        return self._member_function(node, name, "constructor" if is_constructor else kind, node)

    def _field(self, node: Node) -> Expression | None:
        name = self.key(node.child_by_field_name("name") or node.child_by_field_name("property"))
        value, declared = node.child_by_field_name("value"), self.field(node, "type")
        if value is None or unwrapped(value).type not in FUNCTIONS:
            self.bind(name, self.commented(self.named(value, name), node), declared)
            return None
        kind: FunctionKind = "static" if first(node, "static") else "method"
        defined = self._member_function(unwrapped(value), name, kind, node)
        self.expect(defined, declared)
        return defined

    def _member_function(self, node: Node, name: str, kind: FunctionKind, member: Node) -> Defined:
        defined = self.function(node, "" if name == ANY_KEY else name, kind)
        self.bind(name, defined)
        function = self.definition(defined)
        if function and self.text(first(member, "accessibility_modifier")) in _HIDDEN:
            function.public = False
        if own := node.type in FUNCTIONS and self.field_text(node, "name"):
            self.scopes[defined.scope].variables.setdefault(own, Variable([defined]))
        return defined

    def apply_decorators(self, target: Expression | None, decorators: list[Node]) -> None:
        for node in decorators:
            decorator = self.last_value(node)
            if type(target) is Defined:
                self.decorate(target, decorator, node)

    # Object literals

    @lowers("object")
    def object_(self, node: Node) -> Expression | None:
        definition = self.new_class(node, "", "object")
        name = self.names.pop(node.id, "")
        with self.enter(definition) as defined:
            merged = self.properties(node)
        members = [v for variable in definition.variables.values() for v in variable.values]
        definition.variables.pop(ANY_KEY, None)
        if name and any(type(self.definition(each)) is Function for each in members):
            definition.name, definition.doc = name, documentation(node)
        if table := [member for member in members if type(member) is not Text]:
            definition.variables[ANY_ENTRY] = Variable([*table])
        return either(defined, *merged) if merged else defined

    def properties(self, literal: Node) -> list[Expression | None]:
        """Bind an object literal's members in the current class. Returns what it spreads."""
        merged = []
        # Arrow functions among a call's options are callbacks, and so part of the caller's work.
        are_options = literal.id == self.argument and self.is_in_function()
        for node in literal.named_children:
            kind = node.type
            if kind == "pair":
                name = self.key(node.child_by_field_name("key"))
                value = node.child_by_field_name("value")
                if are_options and value and value.type == "arrow_function" and name != "handler":
                    self.bind(name, self.visit(value))
                else:
                    self.add_member(name, value)
            elif kind == "shorthand_property_identifier":
                self.add_member(self.text(node), node)
            elif kind == "method_definition":
                self._method(node)
            else:
                merged.append(self.last_value(node))
        return merged

    def add_member(self, name: str, node: Node | None) -> Expression | None:
        if node is not None and (inner := unwrapped(node)).type in FUNCTIONS:
            return self._member_function(inner, name, "method", inner)
        value = self.named(node, name) if name.isidentifier() else self.visit(node)
        self.bind(name, value)
        if type(value) is Name:
            self.held.append((value, Receiver(self.scope)))
        return value

    def conform(self, value: Expression | None, expected: Expression | None) -> None:
        """Give a function or object literal the type that it is said to have."""
        self.expect(value, expected)
        literal = self.definition(value)
        if type(literal) is not Class or literal.kind != "object" or expected is None:
            return
        literal.bases = [expected]
        for name, variable in list(literal.variables.items()):
            for member in variable.values if name != ANY_ENTRY else ():
                if type(self.definition(member)) is Function:
                    self.expect(member, member_type(expected, name))

    # Definitions that take their name from a variable or member

    def named(self, node: Node | None, name: str) -> Expression | None:
        """Visit a value whose function, class or object takes the name that it is assigned to."""
        if node is None:
            return None
        kind = node.type
        if kind not in _MAY_DEFINE or (kind == "call_expression" and not self.wrapped_by(node)):
            return self.visit(node)
        inner, name = unwrapped(node), self.names.pop(node.id, name)
        if inner.type == "assignment_expression" and name not in (DEFAULT, "exports"):
            # The first name in a chain wins, as in `const router = module.exports = ...`.
            self.names[(inner.child_by_field_name("right") or inner).id] = name
        if inner.type == "ternary_expression" and name != DEFAULT:
            self.names |= {branch.id: name for branch in parts(inner) if branch.type in FUNCTIONS}
        if inner.type in FUNCTIONS and self.is_constructor(name, inner):
            return self.constructor_function(inner, name)
        core, positions = inner, []
        while wrapped := self.wrapped_by(core):
            position, core = wrapped
            positions.append(position)
        if core.type in _NAMEABLE:
            keeps_own = core is not inner or name == DEFAULT
            self.names[core.id] = (keeps_own and self.field_text(core, "name")) or name

        value = self.visit(node)
        if core is not inner and core.type in FUNCTIONS:
            return either(self.unwrap(value, positions, name), value)
        if kind in ("satisfies_expression", "as_expression") and len(parts(node)) == 2:
            self.conform(value, self.visit(parts(node)[1]))
        return value

    def is_constructor(self, name: str, function: Node) -> bool:
        if not name.lstrip("_")[:1].isupper() or function.type == "arrow_function":
            return False
        return bool(_SETS_FIELD.search(function.text or b"")) or name.encode() in self._extended

    @cached_property
    def _extended(self) -> set[bytes]:
        """The names whose `prototype` the file uses."""
        return set(_PROTOTYPE.findall(self._bytes) if b".prototype" in self._bytes else ())

    def constructor_function(self, node: Node, name: str) -> Defined:
        """A function that is called with `new`, as the class that it stands for."""
        with self.enter(self.new_class(node, name, "class")) as defined:
            self.bind(CONSTRUCTOR, self.function(node, CONSTRUCTOR, "constructor"))
        return defined


def _is_followed_by_namesake(signature: Node) -> bool:
    after = signature.next_named_sibling
    while after is not None and after.type in ("comment", "decorator"):
        after = after.next_named_sibling
    name = text(signature.child_by_field_name("name"))
    return after is not None and text(after.child_by_field_name("name")) == name
