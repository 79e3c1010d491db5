"""Kotlin's types, names, operators and control flow."""

from tree_sitter import Node

from cartographer.languages.jvm.declarations import Declarations
from cartographer.languages.lowering import lowers
from cartographer.languages.nominal.statements import BOOLEAN, CALLED, STRING, item_of
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    Expression,
    Name,
    Signature,
    Typed,
    either,
)
from cartographer.records.facts import Function, Variable

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type")
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_BUILT_IN = frozenset({"String", "Int", "Long", "Boolean", "Unit", "Any", "Double", "Char"})


class KotlinExpressions(Declarations):
    # Types

    def stated(self, node: Node | None) -> Expression | None:
        """The type that a declaration states."""
        return self.visit(first(node, *TYPES))

    @lowers("user_type")
    def user_type(self, node: Node) -> Expression | None:
        named: Expression | None = None
        for part in node.named_children:
            if part.type == "type_arguments":
                named = Applied(named, tuple(self.types(part)))
            elif named is None:
                name = self.text(part)
                named = Name(name, 0) if name in _BUILT_IN else self.name(name, part)
            else:
                named = Attribute(named, self.text(part))
                self.mention(named, part)
        return named

    @lowers("nullable_type", "parenthesized_type", "type_projection", "receiver_type", "parameter")
    def inner_type(self, node: Node) -> Expression | None:
        return self.stated(node)

    @lowers("function_type")
    def function_type(self, node: Node) -> Signature:
        self.field(node, "receiver")
        parameters = self.types(first(node, "function_type_parameters"))
        return Signature(tuple(parameters), self.visit(node.children[-1]))

    # Names

    @lowers("simple_identifier", "interpolated_identifier", "type_identifier")
    def identifier(self, node: Node) -> Name:
        return self.name(self.text(node), node)

    def variable(self, name: str) -> Variable | None:
        """The local, parameter or property of that name declared so far around this place."""
        index = self.scope
        while index > 0 and name not in self.scopes[index].variables:
            index = self.scopes[index].parent
        return self.scopes[index].variables.get(name)

    @lowers("this_expression")
    def this(self, node: Node) -> Expression | None:
        label = self.text(first(node, "type_identifier"))
        if label[:1].isupper():
            return Typed(Name(label, self.scope))
        return Name("this", self.scope) if self.local("this") else self.receiver()

    @lowers("super_expression")
    def super_(self, node: Node) -> Expression | None:
        return self.above()

    @lowers("navigation_expression")
    def navigation(self, node: Node) -> Expression | None:
        owner, suffix = self.visit(node.children[0]), node.children[-1]
        name = self.member_name(suffix)
        if name == "Companion":
            return owner
        member = Attribute(owner, call_key(name) if first(suffix, "::") else name)
        self.mention(member, suffix)
        return member

    def member_name(self, suffix: Node) -> str:
        children = suffix.children
        return self.text(children[-1]) if children else ""

    @lowers("callable_reference")
    def reference(self, node: Node) -> Expression | None:
        owner, name = self.visit(first(node, "type_identifier")), self.text(node.children[-1])
        if name == "class":
            return Typed(Applied(Name("Class", 0), (owner,)))
        member = Attribute(owner, call_key(name)) if owner else Name(call_key(name), self.scope)
        self.mention(member, node)
        return member

    # Values

    @lowers("string_literal")
    def string(self, node: Node) -> Expression:
        inserted = [part for part in node.named_children if part.type != "string_content"]
        self.visit_all(inserted)
        return STRING if inserted else self.literal(self.text(node).strip('"'))

    @lowers("collection_literal")
    def collection(self, node: Node) -> Expression:
        return self.array(node)

    @lowers("postfix_expression", "elvis_expression", "property_delegate", "try_expression")
    def operands(self, node: Node) -> Expression | None:
        return self.last_value(node)

    @lowers("prefix_expression", "spread_expression")
    def prefixed(self, node: Node) -> Expression | None:
        return self.visit(node.children[-1])

    @lowers("comparison_expression", "equality_expression", "disjunction_expression")
    def test(self, node: Node) -> Typed:
        self.visit_all(node.named_children)
        return BOOLEAN

    @lowers("additive_expression", "multiplicative_expression")
    def arithmetic(self, node: Node) -> Expression | None:
        left, right = self.visit(node.children[0]), self.visit(node.children[-1])
        method = _OPERATORS.get(node.children[1].type, "")
        self.operator(left, method + CALLED, node, right)
        return self.concatenated(left, right) if method == "plus" else left

    @lowers("indexing_expression")
    def indexing(self, node: Node) -> Expression | None:
        indexed = self.visit(node.children[0])
        return self.operator(indexed, "get()", node, *self.visit_all(parts(node.children[-1])))

    @lowers("as_expression")
    def as_expression(self, node: Node) -> Typed:
        return self.converted(self.visit(node.children[0]), node.children[-1])

    @lowers("assignment")
    def assignment(self, node: Node) -> None:
        head, *suffixes = parts(node.children[0]) or [node.children[0]]
        is_name = head.type == "simple_identifier" and not suffixes
        target = Name(self.text(head), self.scope) if is_name else self.visit(head)
        value = self.visit(node.children[-1])
        for suffix in suffixes:
            if suffix.type == "navigation_suffix":
                target = Attribute(target, self.member_name(suffix))
            elif suffix == suffixes[-1]:
                target = self.operator(target, "set()", node, *self.visit_all(parts(suffix)), value)
            else:
                target = self.operator(target, "get()", node, *self.visit_all(parts(suffix)))
        if first(node, "="):
            self.assign(target, value, node)
        else:
            self.operator(target, "plusAssign()", node, value)

    def declare_all(self, node: Node | None, value: Expression | None) -> None:
        """Declare one local, or the several that take a value apart."""
        if node is not None and node.type == "variable_declaration":
            self.declare(self.text(first(node, "simple_identifier")), value, self.stated(node))
            return
        for position, part in enumerate(parts(node)):
            component = Attribute(value, f"component{position + 1}")
            self.declare_all(part, component if value else None)

    # Control flow

    @lowers("statements", "control_structure_body", "function_body")
    def body(self, node: Node) -> Expression | None:
        return self.scoped(node.named_children)

    @lowers("for_statement")
    def for_each(self, node: Node) -> None:
        outer, item = self.scope, item_of(self.visit(after(node, "in")))
        self.declare_all(first(node, "variable_declaration", "multi_variable_declaration"), item)
        self.visit(first(node, "control_structure_body"))
        self.scope = outer

    @lowers("check_expression")
    def check(self, node: Node) -> Typed:
        subject = self.visit(node.children[0])
        tested = self.visit(node.children[-1])
        if first(node, "is"):
            self._narrow(subject, tested)
        return BOOLEAN

    def _narrow(self, subject: Expression | None, tested: Expression | None) -> None:
        """A smart cast shadows a name with one of the tested type."""
        if type(subject) is Name:
            self.declare(subject.name, Typed(tested, subject))

    @lowers("if_expression")
    def if_expression(self, node: Node) -> Expression | None:
        outer, condition = self.scope, node.child_by_field_name("condition")
        self.visit(condition)
        taken = self.guarded(node.child_by_field_name("consequence"))
        self.scope = outer
        if condition is not None and first(condition, "!is"):
            # The other branch, or the code after an early return, knows the type.
            self._narrow(Name(self.text(condition.children[0]), outer), self.stated(condition))
        return either(taken, self.guarded(node.child_by_field_name("alternative")))

    @lowers("when_expression")
    def when(self, node: Node) -> Expression | None:
        outer, head = self.scope, first(node, "when_subject")
        subject = self.visit(parts(head)[-1]) if parts(head) else None
        if declaration := first(head, "variable_declaration"):
            self.declare_all(declaration, subject)
            subject = Name(self.text(first(declaration, "simple_identifier")), self.scope)
        values, inside = [], self.scope
        for entry in parts(node):
            if entry.type == "when_entry":
                *conditions, body = parts(entry) or [entry]
                if tested := either(*self.visit_all(conditions)):
                    self._narrow(subject, tested)
                values.append(self.guarded(body if body != entry else None))
                self.scope = inside
        self.scope = outer
        return either(*values)

    @lowers("when_condition")
    def when_condition(self, node: Node) -> Expression | None:
        """The type that a condition shows the subject to have, if any."""
        test = first(node, "type_test")
        if first(test, "is"):
            return self.stated(test)
        self.visit_all(node.named_children)
        return None

    @lowers("catch_block")
    def catch_block(self, node: Node) -> None:
        outer = self.scope
        self.declare(self.text(first(node, "simple_identifier")), None, self.stated(node))
        self.guarded(first(node, "statements"), "failure")
        self.scope = outer

    @lowers("jump_expression")
    def jump(self, node: Node) -> None:
        keyword = node.children[0].type
        if keyword == "throw":
            self.failure(node)
            return
        value, found = self.last_value(node), self.enclosing(Function)
        # A label leaves a lambda, and a bare `return` leaves the named function around it.
        if found and (keyword == "return") == bool(found[1].name):
            self.give_back(value)


def call_key(name: str) -> str:
    """Calling a class looks like calling a function, so a capitalised name is its own key."""
    return name if name[:1].isupper() else name + CALLED


def after(node: Node | None, token: str) -> Node | None:
    """What follows a keyword or sign among a node's children."""
    found = first(node, token)
    following = found.next_named_sibling if found else None
    while following is not None and following.is_extra:
        following = following.next_named_sibling
    return following
