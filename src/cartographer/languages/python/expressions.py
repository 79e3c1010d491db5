"""Python's expressions, and the assignments and loops that unpack them."""

import re

from tree_sitter import Node

from cartographer.languages.lowering import lowers
from cartographer.languages.python.annotations import Annotations
from cartographer.languages.syntax import line, operation, parts
from cartographer.records.expressions import (
    Attribute,
    Await,
    ClassOf,
    Container,
    Defined,
    Expression,
    Name,
    Part,
    Receiver,
    Text,
    Tuple,
    Typed,
    either,
)
from cartographer.records.facts import Block, Class, Function, ImportFact, Variable

_OPERATORS = {
    "+": "__add__",
    "-": "__sub__",
    "*": "__mul__",
    "/": "__truediv__",
    "|": "__or__",
    "&": "__and__",
    "==": "__eq__",
    "!=": "__ne__",
    "<": "__lt__",
    "<=": "__le__",
    ">": "__gt__",
    ">=": "__ge__",
}
_COMPREHENSIONS = {
    "list_comprehension": "list",
    "set_comprehension": "list",
    "generator_expression": "Iterator",
    "dictionary_comprehension": "dict",
}
_UNPACKING = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"}
)
# A longer tuple is a list of like things, whose positions mean nothing.
_LONGEST_TUPLE = 8
# `a.b.name`, `a:name` or `a.Name`. Most strings like `a.name` are the names of files.
_DOTTED_PATH = re.compile(r"([a-z_]\w*(?:\.\w+)*)(?::|\.(?=[A-Z]))(\w+)|(\w+(?:\.\w+)+)\.(\w+)")


class Expressions(Annotations):
    def __init__(self) -> None:
        super().__init__()
        # What a name or dotted name is known to be here: the receiver, or a narrowed value.
        self.known: dict[str, Expression] = {}
        # The names that `global` and `nonlocal` send to another scope.
        self.redirected: dict[str, int] = {}

    # Names

    @lowers("identifier")
    def identifier(self, node: Node) -> Expression:
        name = self.text(node)
        return self.known.get(name) or self._class_member(name) or self.name(name, node)

    def callee(self, node: Node | None) -> Expression | None:
        """Like `visit`, except that a name or attribute does not count as a mention."""
        if node is None:
            return None
        kind = node.type
        if kind == "identifier":
            name = self.text(node)
            return self.known.get(name) or self._class_member(name) or Name(name, self.scope)
        return self._member(node) if kind == "attribute" else self.visit(node)

    def _class_member(self, name: str) -> Attribute | None:
        """A class's body sees the members bound so far, while its methods see none."""
        scope = self.scopes[self.scope]
        if type(scope) is Class and name in scope.variables:
            return Attribute(Defined(self.scope), name)
        return None

    def _member(self, node: Node) -> Expression:
        children = node.children
        of, name = self.visit(children[0]), self.text(children[-1])
        return ClassOf(of) if name == "__class__" else Attribute(of, name)

    @lowers("attribute")
    def attribute(self, node: Node) -> Expression:
        member = self._member(node)
        self.mention(member, node)
        return (len(self.known) > 1 and self.known.get(self.text(node))) or member

    # Assignment

    def assign(self, target: Node, value: Expression | None) -> Variable | None:
        """Bind a target of any shape. Returns the variable if it is a single one."""
        kind = target.type
        if kind == "identifier":
            return self._assign_name(self.text(target), value)
        if kind == "attribute":
            return self._assign_member(target, value)
        if kind == "subscript":
            of, key = self.field(target, "value"), self.field(target, "subscript")
            self.operator(of, "__setitem__", target, key, value)
        elif kind in _UNPACKING:
            for position, item in enumerate(parts(target)):
                self.assign(item, None if value is None else Part(value, position))
        else:
            for item in parts(target):
                self.assign(item, value if kind == "as_pattern_target" else None)
        return None

    def _assign_name(self, name: str, value: Expression | None) -> Variable:
        if type(self.known.get(name)) is Typed:
            del self.known[name]
        return self.bind(name, value, scope=self.redirected.get(name))

    def _assign_member(self, target: Node, value: Expression | None) -> Variable | None:
        member = self._member(target)
        if type(member) is not Attribute:
            return None
        self.mention(member, target, assigned=True)
        if type(member.of) is not Receiver:
            self.store(member.of, member.name, value)
            return None
        members = self.scopes[member.of.scope].variables
        members.setdefault(member.name, Variable([], late=True))
        return self.bind(member.name, value, scope=member.of.scope)

    @lowers("named_expression")
    def named_expression(self, node: Node) -> Expression | None:
        value = self.field(node, "value")
        self._assign_name(self.field_text(node, "name"), value)
        return value

    def element(self, iterable: Expression | None, node: Node) -> Expression | None:
        """What iterating over a value gives."""
        if node.children[0].type == "async":
            return self.operator(self.operator(iterable, "__aiter__", node), "__anext__", node)
        return self.operator(self.operator(iterable, "__iter__", node), "__next__", node)

    # Conditions

    def test(self, node: Node | None) -> Expression | None:
        """Visit a condition, which asks an object for its truth."""
        value = self.visit(node)
        if node is not None and node.type in ("identifier", "attribute"):
            self.operator(value, "__bool__", node)
        return value

    def narrow(self, condition: Node | None, *, holds: bool = True) -> None:
        """Note the types that are proved when a condition holds, or when it fails."""
        if condition is None or not self.tests_type(condition):
            return
        pending = [(condition, holds)]
        while pending:
            node, holds = pending.pop()
            joins = self.field_text(node, "operator") == ("and" if holds else "or")
            if node.type == "not_operator":
                pending += [(part, not holds) for part in parts(node)]
            elif joins or node.type == "parenthesized_expression":
                pending += [(part, holds) for part in parts(node)]
            elif holds and len(arguments := parts(node.child_by_field_name("arguments"))) == 2:
                called, kind = self.field_text(node, "function"), arguments[1]
                if called == "isinstance":
                    self.narrow_to(arguments[0], self.annotation(kind))
                elif called == "issubclass":
                    self.narrow_to(arguments[0], ClassOf(self.annotation(kind)))

    def tests_type(self, condition: Node | None) -> bool:
        spelling = self.text(condition)
        return "isinstance(" in spelling or "issubclass(" in spelling

    def narrow_to(self, subject: Node, kind: Expression | None) -> None:
        name = self.text(subject)
        is_receiver = isinstance(self.known.get(name), (Receiver, ClassOf))
        if name.replace(".", "_").isidentifier() and not is_receiver:
            self.known[name] = Typed(kind, self.callee(subject))

    def when(
        self, condition: Node | None, body: Node | None, holds: bool = True
    ) -> Expression | None:
        """Visit code that runs only if a condition holds, or only if it fails."""
        outer = self.known
        self.known = outer.copy()
        self.narrow(condition, holds=holds)
        value = self.guarded(body)
        self.known = outer
        return value

    @lowers("conditional_expression")
    def conditional(self, node: Node) -> Expression | None:
        chosen, condition, other = [*parts(node), None, None][:3]
        self.test(condition)
        return either(self.when(condition, chosen), self.when(condition, other, holds=False))

    @lowers("boolean_operator")
    def boolean_operator(self, node: Node) -> Expression | None:
        left, operator, right = operation(node)
        is_and = operator == "and"
        tested, value = self.test(left), self.when(left, right, holds=is_and)
        return value if is_and else either(tested, value)

    @lowers("not_operator")
    def not_operator(self, node: Node) -> None:
        self.test(node.child_by_field_name("argument"))

    # Operators

    @lowers("binary_operator")
    def binary_operator(self, node: Node) -> Expression | None:
        before, operator, after = operation(node)
        left, method, right = self.visit(before), _OPERATORS.get(operator), self.visit(after)
        return self.operator(left, method, node, right) if method and right else None

    @lowers("comparison_operator")
    def comparison(self, node: Node) -> None:
        left, right = [*self.visit_all(node.named_children), None][:2]
        operator = node.children[1].type
        if operator in ("in", "not in"):
            self.operator(right, "__contains__", node, left)
        elif operator in _OPERATORS:
            self.operator(left, _OPERATORS[operator], node, right)

    @lowers("subscript")
    def subscript(self, node: Node) -> Expression | None:
        of = self.field(node, "value")
        keys = node.children_by_field_name("subscript")
        item = self.operator(of, "__getitem__", node, *self.visit_all(keys))
        if of is None or not keys:
            return None
        if keys[0].type == "slice":
            return of
        if keys[0].type == "integer" and self.text(keys[0]).isdecimal():
            return Part(of, int(self.text(keys[0])[:3]))
        return item

    @lowers("await")
    def await_(self, node: Node) -> Expression | None:
        value = self.parenthesized(node)
        return None if value is None else Await(value)

    @lowers("parenthesized_expression")
    def parenthesized(self, node: Node) -> Expression | None:
        return either(*self.visit_all(node.named_children))

    @lowers("yield")
    def yield_(self, node: Node) -> None:
        value = self.parenthesized(node)
        if node.child_count > 1 and node.children[1].type == "from":
            value = self.element(value, node)
        if found := self.enclosing(Function):
            found[1].returns.values.append(Container("Iterator", (value,)))

    # Literals

    @lowers("comment", "integer", "float", "true", "false", "none")
    def nothing(self, node: Node) -> None:
        return None

    @lowers("string")
    def string(self, node: Node) -> Text:
        literal = self.text(node)
        if literal[0] in "\"'":
            content = literal.strip(literal[0])
            if ("." in content or ":" in content) and " " not in content:
                self._mention_path(content, node)
            return self.literal(content)
        pieces = node.named_children[1:-1]
        for piece in pieces:
            if piece.type == "interpolation":
                self.operator(self.field(piece, "expression"), "__str__", piece)
        return self.literal("".join([self.text(piece) for piece in pieces]))

    def _mention_path(self, content: str, node: Node) -> None:
        """A string may spell the path of a definition, for a framework to import."""
        if path := _DOTTED_PATH.fullmatch(content):
            module, name = filter(None, path.groups())
            imported = self.import_(ImportFact(module, "", line(node), implied=True))
            self.mention(Attribute(imported, name), node)

    @lowers("list_splat")
    def list_splat(self, node: Node) -> Expression | None:
        return self.element(self.parenthesized(node), node)

    @lowers("list", "set")
    def list_(self, node: Node) -> Container:
        return _listing(self.visit_all(node.named_children))

    @lowers("tuple", "expression_list", "pair")
    def tuple_(self, node: Node) -> Expression:
        items = self.visit_all(node.named_children)
        return Tuple(tuple(items)) if 1 < len(items) <= _LONGEST_TUPLE else _listing(items)

    @lowers("dictionary")
    def dictionary(self, node: Node) -> Expression | None:
        keys: list[Expression | None] = []
        values: list[Expression | None] = []
        merged: list[Expression | None] = []
        for entry in node.named_children:
            if entry.type == "pair":
                keys.append(self.field(entry, "key"))
                values.append(self.field(entry, "value"))
            else:
                merged.append(self.parenthesized(entry))
        return either(Container("dict", (_objects(keys), _objects(values))), *merged)

    @lowers(*_COMPREHENSIONS)
    def comprehension(self, node: Node) -> Container:
        outer = self.known
        self.known = dict(outer)
        with self.enter(Block(self.scope, {})):
            for clause in parts(node)[1:]:
                if clause.type == "for_in_clause":
                    self.loop(clause)
                else:
                    self.visit(clause)
                    self.narrow(clause.named_children[0] if clause.named_children else None)
            item = self.field(node, "body")
        self.known = outer
        kind = _COMPREHENSIONS[node.type]
        return Container(kind, item.items if kind == "dict" and type(item) is Tuple else (item,))

    def loop(self, node: Node) -> None:
        item = self.element(self.field(node, "right"), node)
        if target := node.child_by_field_name("left"):
            self.assign(target, item)


def _listing(items: list[Expression | None]) -> Container:
    """A short list keeps its strings, which may be a route's methods."""
    return Container("list", (either(*items) if len(items) <= _LONGEST_TUPLE else _objects(items),))


def _objects(items: list[Expression | None]) -> Expression | None:
    return either(*[item for item in items if type(item) is not Text])
