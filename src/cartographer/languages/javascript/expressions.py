"""Names, members, operators and literals, and the patterns that unpack values."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import ClassVar

from tree_sitter import Node

from cartographer.languages.javascript.annotations import ANY_KEY, Annotations
from cartographer.languages.javascript.keys import DEFAULT
from cartographer.languages.lowering import Common, Lowering, lowers
from cartographer.languages.syntax import first, operation, parts, text
from cartographer.records.expressions import (
    Attribute,
    Await,
    ClassOf,
    Container,
    Defined,
    Expression,
    Imported,
    Matching,
    Name,
    Part,
    Receiver,
    Text,
    Tuple,
    Typed,
    either,
)
from cartographer.records.facts import NO_SCOPE, Class, Function, Variable
from cartographer.records.graph import Guard

# The member of a container that a loop gives.
ITEM = "<item>"
# The member that holds all of an object literal's values.
ANY_ENTRY = "<entry>"
# A longer array is a list of like things, whose positions mean nothing.
_LONGEST_TUPLE = 4
# Each link of a chain of `&&` is a condition, so an endless one would be read again and again.
_LONGEST_CONDITION = 400
_TYPE_TEST = re.compile(rb"i(?:nstanceof |s[A-Z])")
_PLAIN_TYPE_TEST = re.compile(
    r"(?P<subject>[\w$.]{1,80}) instanceof (?P<class>[\w$.]+)"
    r"|(?P<guard>(?:[\w$]+\.)?is[A-Z]\w*)\((?P<tested>[\w$.]{1,80})\)"
)
_PLAIN = frozenset(
    {"identifier", "string", "number", "null", "undefined", "true", "false", "comment"}
)
_SPECIAL_MEMBERS = frozenset({"prototype", "constructor", "exports", DEFAULT})
_DOTTED = ("identifier", "member_expression")
_NAMES = frozenset({"identifier", "shorthand_property_identifier_pattern"})


class Expressions(Annotations):
    """The commonest nodes read their children by position, which is faster than by field."""

    common: ClassVar[Common] = {
        Lowering.last_value: ("parenthesized_expression", "sequence_expression", "jsx_expression")
    }

    def __init__(self, source: bytes) -> None:
        super().__init__()
        self._type_tests = [*map(re.Match.start, _TYPE_TEST.finditer(source)), len(source)]
        # What a type test has proved of a name or dotted name here.
        self.known: dict[str, Expression] = {}
        # `this` as a value, or the scope of the plain function whose callers supply it.
        self.this: Expression | int | None = None

    # Names

    @lowers("identifier", "shorthand_property_identifier")
    def identifier(self, node: Node) -> Expression:
        name = self.text(node)
        return self.known[name] if name in self.known else self.name(name, node)

    @lowers("this")
    def this_(self, node: Node | None = None) -> Expression | None:
        if not isinstance(self.this, int):
            return self.this
        self.bind("this", scope=self.this)
        return Name("this", self.this)

    @lowers("super")
    def super_(self, node: Node) -> Expression | None:
        return self.above()

    def variable_of(self, name: Name) -> Variable | None:
        """The variable that a name stands for, among those that are declared so far."""
        index = name.scope
        while index > 0:
            scope = self.scopes[index]
            if name.name in scope.variables and type(scope) is not Class:
                return scope.variables[name.name]
            index = scope.parent
        return None

    # Members

    @lowers("member_expression")
    def member_expression(self, node: Node) -> Expression | None:
        member = self.accessed(node)
        if type(member) is Attribute:
            if member.of is None:
                return None
            self.mention(member, node)
        return (self.known and self.known.get(self.text(node))) or member

    def accessed(self, node: Node) -> Expression | None:
        children = node.children
        owner = children[0]
        of = self.identifier(owner) if owner.type == "identifier" else self.visit(owner)
        name = self.text(children[-1])
        return self.member(of, name) if name in _SPECIAL_MEMBERS else Attribute(of, name)

    def member(self, of: Expression | None, name: str) -> Expression | None:
        if name == "prototype":
            return Typed(of)
        if name == "constructor":
            return ClassOf(of)
        if name == "exports" and type(of) is Name and of.name == "module":
            return Attribute(Defined(0), DEFAULT)
        if name == DEFAULT and type(of) is Imported:
            return of
        return Attribute(of, name)

    @lowers("subscript_expression")
    def subscript(self, node: Node) -> Expression | None:
        of, index = self.field(node, "object"), node.child_by_field_name("index")
        key = self.key(index)
        if of is None or index is None:
            return None
        if key.isdecimal():
            return Part(of, int(key[:3]))
        if prefix := _literal_start(index):
            return Matching(of, prefix)
        return self.entry(of, key) if key.startswith("[") else Attribute(of, key)

    def entry(self, of: Expression | None, key: str) -> Expression | None:
        return either(Attribute(of, self.stored_under(of, key)), Attribute(of, ANY_KEY))

    def stored_under(self, of: Expression | None, key: str) -> str:
        """A computed key picks any entry of a table, if the code says which table it is.

        Helpers that copy or index whatever they are given would else mix every object's members.
        """
        if key != ANY_KEY:
            return key
        root = of
        while type(root) is Attribute or type(root) is Typed:
            root = root.of
        if type(root) is Name:
            variable = self.local(root.name)
            is_known = variable is None or any(type(each) is Defined for each in variable.values)
        else:
            is_known = type(root) is Defined or (type(root) is Receiver and root is not of)
        return ANY_ENTRY if is_known else key

    def key(self, node: Node | None) -> str:
        """The member that a key names. One held in a constant, as symbols are, is `[constant]`."""
        if node is not None and node.type == "computed_property_name":
            node = node.named_child(0)
        if node is None:
            return ANY_KEY
        kind, spelling = node.type, self.text(node)
        if kind == "string":
            return spelling[1:-1]
        if kind.endswith("property_identifier") or kind == "number":
            return spelling
        self.visit(node)
        head = spelling.partition(".")[0]
        is_constant = head.isidentifier() and head != "this" and self.local(head) is None
        return f"[{spelling}]" if is_constant and kind in _DOTTED else ANY_KEY

    # Patterns

    def unpack(
        self, pattern: Node | None, value: Expression | None
    ) -> Iterator[tuple[str, Expression | None]]:
        """Each name in a pattern, with the part of a value that it takes."""
        pending = [(pattern, value)]
        while pending:
            node, value = pending.pop()
            if node is None:
                continue
            kind = node.type
            if kind in _NAMES:
                yield self.text(node), value
            elif kind.endswith("assignment_pattern"):
                default = self.guarded(node.child_by_field_name("right"))
                pending.append((node.child_by_field_name("left"), either(value, default)))
            elif kind == "rest_pattern":
                pending.append((node.named_child(0), value))
            elif kind == "object_pattern":
                pending += [self._property(part, value) for part in reversed(parts(node))]
            elif kind == "array_pattern":
                position = 0
                for child in node.children:
                    position += child.type == ","
                    part = value and Part(value, position)
                    pending.append((child, value if child.type == "rest_pattern" else part))

    def _property(
        self, node: Node, whole: Expression | None
    ) -> tuple[Node | None, Expression | None]:
        if node.type == "rest_pattern":
            return node, whole
        if node.type == "pair_pattern":
            name = self.key(node.child_by_field_name("key"))
            return node.child_by_field_name("value"), whole and self.member(whole, name)
        return node, whole and self.member(
            whole, self.text(node.child_by_field_name("left") or node)
        )

    # Conditions

    def when(
        self,
        condition: Node | None,
        body: Node | None,
        guard: Guard = "branch",
        holds: bool = True,
    ) -> Expression | None:
        """Visit code that runs only if a condition holds, or only if it fails."""
        outer = self.known
        if len(self._type_tests) > 1:
            self.narrow(condition, holds=holds)
        value = self.guarded(body, guard)
        self.known = outer
        return value

    def narrow(self, condition: Node | None, *, holds: bool) -> None:
        """Note the types that a condition proves when it holds, or when it fails."""
        if condition is None:
            return
        start, end = condition.byte_range
        following = bisect_left(self._type_tests, start)
        if self._type_tests[following] >= end or end - start > _LONGEST_CONDITION:
            return
        pending = [(condition, holds)]
        while pending:
            node, holds = pending.pop()
            operator = self.field_text(node, "operator")
            joins = operator == ("&&" if holds else "||")
            if operator == "!" or joins or node.type == "parenthesized_expression":
                pending += [(part, holds != (operator == "!")) for part in parts(node)]
            elif holds and (test := _PLAIN_TYPE_TEST.fullmatch(self.text(node))):
                subject, kind = test["subject"] or test["tested"], test["class"] or test["guard"]
                before = self.known.get(subject) or self._reached(subject)
                self.known = {**self.known, subject: Typed(self.dotted(kind), before)}

    def _reached(self, name: str) -> Expression | None:
        head, *members = name.split(".")
        value = self.this_() if head == "this" else Name(head, self.scope)
        for member in members:
            value = Attribute(value, member)
        return value

    @lowers("ternary_expression")
    def ternary(self, node: Node) -> Expression | None:
        condition = node.child_by_field_name("condition")
        self.visit(condition)
        return either(
            self.when(condition, node.child_by_field_name("consequence")),
            self.when(condition, node.child_by_field_name("alternative"), holds=False),
        )

    # Operators

    @lowers("binary_expression")
    def binary(self, node: Node) -> Expression | None:
        left, kind, right = operation(node)
        if kind in ("||", "??"):
            return either(self.visit(left), self.when(left, right, holds=False))
        self.discard(left)
        if kind == "&&":
            return self.when(left, right)
        self.visit(right) if kind == "instanceof" else self.discard(right)
        return None

    def discard(self, node: Node | None) -> None:
        """Visit an expression whose value goes nowhere, unless it is too plain to do anything."""
        if node is not None and node.type not in _PLAIN:
            self.visit(node)

    @lowers("unary_expression", "update_expression")
    def unary(self, node: Node) -> None:
        for operand in node.named_children:
            self.discard(operand)

    @lowers("non_null_expression", "instantiation_expression", "satisfies_expression")
    def first_of(self, node: Node) -> Expression | None:
        return self.visit(node.named_child(0))

    @lowers("as_expression", "type_assertion")
    def cast(self, node: Node) -> Expression | None:
        subject, *types = parts(node)[:: 1 if node.type == "as_expression" else -1]
        value = self.visit(subject)
        stated = either(*self.visit_all(types))
        is_open = stated is None or type(value) is Text
        return value if is_open else Typed(stated, value)

    @lowers("type_arguments")
    def asserted_type(self, node: Node) -> Expression | None:
        return self.any_of(node)

    @lowers("await_expression")
    def await_(self, node: Node) -> Expression | None:
        value = self.last_value(node)
        return value and Await(value)

    @lowers("yield_expression")
    def yield_(self, node: Node) -> None:
        value = self.last_value(node)
        if value is not None:
            delegates = node.children[1].type == "*"
            self.give_back(value if delegates else Container("Iterator", (value,)))

    # Literals

    @lowers("comment", "number", "true", "false", "null", "undefined", "regex", "jsx_text")
    def nothing(self, node: Node) -> None:
        return None

    @lowers("string")
    def string(self, node: Node) -> Text:
        return self.literal(self.text(node)[1:-1])

    @lowers("template_string")
    def template_string(self, node: Node) -> Text:
        self.substitutions(node)
        return self.string(node)

    def substitutions(self, template: Node) -> list[Expression | None]:
        pieces = template.named_children
        return [self.last_value(piece) for piece in pieces if piece.type == "template_substitution"]

    @lowers("spread_element")
    def spread(self, node: Node) -> Expression | None:
        value = self.last_value(node)
        return value and Attribute(value, ITEM)

    @lowers("array")
    def array(self, node: Node) -> Expression:
        items = self.visit_all(node.named_children)
        if 1 < len(items) <= _LONGEST_TUPLE and not first(node, "spread_element"):
            return Tuple(tuple(items))
        if len(items) > _LONGEST_TUPLE:
            items = [item for item in items if type(item) is not Text]
        return Container("Array", (either(*items),))

    def is_in_function(self) -> bool:
        """Whether the code here belongs to a named function."""
        index = self.scope
        while index != NO_SCOPE:
            scope = self.scopes[index]
            if type(scope) is Function and scope.name:
                return True
            index = scope.parent
        return False


def _literal_start(key: Node) -> str:
    """The fixed start of a computed name, as in `"visit" + kind` or its template form."""
    if key.type == "template_string":
        return text(key)[1:-1].partition("${")[0]
    left = key.child_by_field_name("left")
    return text(left)[1:-1] if left is not None and left.type == "string" else ""
