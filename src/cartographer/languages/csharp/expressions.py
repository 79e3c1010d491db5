"""C#'s expressions and statements."""

from tree_sitter import Node

from cartographer.languages.csharp.types import Types
from cartographer.languages.lowering import lowers
from cartographer.languages.nominal.statements import BOOLEAN, STRING, item_of
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    Await,
    ClassOf,
    Container,
    Expression,
    Name,
    Part,
    Result,
    Tuple,
    Typed,
    either,
    last_name,
)

INDEXER = "this[]"
_NAMES = ("identifier", "generic_name")


class Expressions(Types):
    # What stands before the `?.` that is being lowered.
    _conditional: Expression | None = None

    # Names

    @lowers("identifier")
    def identifier(self, node: Node) -> Name:
        return self.name(self.text(node), node)

    @lowers("generic_name")
    def generic_name(self, node: Node) -> Expression | None:
        return self.type_(node)

    @lowers("this", "this_expression")
    def this(self, node: Node) -> Expression | None:
        return self.receiver()

    @lowers("base", "base_expression")
    def base(self, node: Node) -> Expression | None:
        return self.above()

    @lowers("member_access_expression", "member_binding_expression")
    def member_access(self, node: Node) -> Attribute:
        member = Attribute(self._owner(node), self.simple_name(node.child_by_field_name("name"))[0])
        self.mention(member, node.children[-1])
        return member

    def _owner(self, node: Node) -> Expression | None:
        owner = node.child_by_field_name("expression")
        return self._conditional if owner is None else self.visit(owner)

    @lowers("conditional_access_expression")
    def conditional_access(self, node: Node) -> Expression | None:
        self._conditional = self.visit(node.children[0])
        return self.visit(node.children[-1])

    def _unread(self, node: Node | None) -> tuple[Expression | None, list[Expression | None]]:
        """What is called or assigned to, which runs no getter, and its type arguments."""
        if node is None:
            return None, []
        is_member = node.type in ("member_access_expression", "member_binding_expression")
        if not is_member and node.type not in _NAMES:
            return self.visit(node), []
        key, arguments = self.simple_name(node.child_by_field_name("name") if is_member else node)
        name = key.partition("<")[0]
        return Attribute(self._owner(node), name) if is_member else Name(
            name, self.scope
        ), arguments

    # Calls

    @lowers("invocation_expression")
    def invocation(self, node: Node) -> Expression | None:
        callee, type_arguments = self._unread(node.child_by_field_name("function"))
        name = last_name(callee)
        if name == "nameof":
            return STRING
        if type(callee) is Attribute and name == "ConfigureAwait":
            return callee.of
        if type(callee) is Attribute and name == "Invoke" and self._is_delegate(callee.of):
            callee = callee.of
        result = self.call_with(callee, node.child_by_field_name("arguments") or node)
        self.site(result).type_arguments = type_arguments or None
        return result

    def _is_delegate(self, owner: Expression | None) -> bool:
        """`Changed?.Invoke()` raises an event. A plain `.Invoke()` is as often a class's method."""
        return owner is not None and owner is self._conditional

    def call_with(self, callee: Expression | None, listed: Node) -> Result:
        arguments, keywords = [], {}
        for argument in parts(listed):
            value = self.visit(argument.children[-1] if argument.children else None)
            if name := argument.child_by_field_name("name"):
                keywords[self.text(name)] = value
            else:
                arguments.append(value)
        result = self.call(callee, arguments, listed)
        self.site(result).keywords = keywords or None
        return result

    def value_for(self, declared: Expression | None, node: Node | None) -> Expression | None:
        """A value that is given to something of a known type, which `new()` then creates."""
        if node is not None and node.type == "implicit_object_creation_expression":
            return self._create(declared, node)
        return self.visit(node)

    @lowers("object_creation_expression", "implicit_object_creation_expression")
    def creation(self, node: Node) -> Result:
        return self._create(self.stated(node), node)

    def _create(self, made: Expression | None, node: Node) -> Result:
        listed = first(node, "argument_list")
        result = self.call_with(made, listed) if listed else self.call(made, [], node)
        site = self.site(result)
        site.kind = "new"
        site.type_arguments = list(made.arguments) if type(made) is Applied else None
        for item in parts(first(node, "initializer_expression")):
            if item.type == "assignment_expression":
                member = Attribute(result, self.field_text(item, "left"))
                self.assign(member, self.field(item, "right"), item)
            else:
                self.visit(item)
        return result

    @lowers("element_access_expression", "element_binding_expression")
    def element_access(self, node: Node) -> Result | None:
        indexed, listed = self._owner(node), node.child_by_field_name("subscript") or node
        return self.operator(indexed, INDEXER, node, *self.visit_all(listed.named_children))

    # Values

    @lowers("string_literal", "verbatim_string_literal", "raw_string_literal")
    def string(self, node: Node) -> Expression:
        return self.literal(self.text(node).removeprefix("@").strip('"'))

    @lowers("interpolated_string_expression")
    def interpolated(self, node: Node) -> Typed:
        self.visit_all(node.named_children)
        return STRING

    @lowers("argument", "expression_element", "collection_element", "arrow_expression_clause")
    def last(self, node: Node) -> Expression | None:
        return self.visit(node.children[-1])

    @lowers("postfix_unary_expression", "prefix_unary_expression", "ref_expression")
    def unary(self, node: Node) -> Expression | None:
        return self.last_value(node)

    @lowers("with_expression")
    def copied(self, node: Node) -> Expression | None:
        return self.visit_all(node.named_children)[0]

    @lowers("await_expression")
    def await_(self, node: Node) -> Await | None:
        task = self.last(node)
        return Await(task) if task else None

    @lowers("as_expression")
    def as_expression(self, node: Node) -> Typed:
        return self.converted(self.field(node, "left"), node.child_by_field_name("right"))

    @lowers("default_expression", "array_creation_expression")
    def of_stated_type(self, node: Node) -> Typed:
        self.visit(first(node, "initializer_expression"))
        return Typed(self.stated(node))

    @lowers("typeof_expression")
    def typeof(self, node: Node) -> Typed:
        self.stated(node)
        return Typed(Name("Type", 0))

    @lowers("implicit_array_creation_expression")
    def implicit_array(self, node: Node) -> Container:
        return self.array(node.children[-1])

    @lowers("tuple_expression")
    def tuple_(self, node: Node) -> Tuple:
        return Tuple(tuple(self.visit_all(node.named_children)))

    # Variables

    @lowers("variable_declaration")
    def variables(self, node: Node) -> None:
        declared = self.stated(node)
        for declarator in node.named_children:
            if declarator.type == "variable_declarator":
                value = self.initial_value(declared, declarator)
                self._declare_all(declarator.children[0], value, declared)

    def initial_value(self, declared: Expression | None, node: Node) -> Expression | None:
        return self.value_for(declared, parts(node)[-1]) if first(node, "=") else None

    def _declare_all(
        self, target: Node | None, value: Expression | None, declared: Expression | None = None
    ) -> None:
        """Declare one local, or the several that take a tuple apart."""
        if target is not None and target.type == "identifier":
            self.declare(self.text(target), value, declared)
        elif target is not None and target.type in ("declaration_expression", "argument"):
            self._declare_all(target.children[-1], value, self.stated(target))
        else:
            for position, part in enumerate(parts(target)):
                self._declare_all(part, Part(value, position) if value else None)

    @lowers(
        "declaration_expression", "declaration_pattern", "recursive_pattern", "catch_declaration"
    )
    def declaration(self, node: Node) -> Expression | None:
        declared, name = self.stated(node), self.field_text(node, "name")
        self.visit(first(node, "property_pattern_clause"))
        if name:
            self.declare(name, None, declared)
        return Name(name, self.scope) if name else None

    @lowers("subpattern")
    def subpattern(self, node: Node) -> None:
        self.last(node)

    @lowers("is_expression", "is_pattern_expression")
    def type_test(self, node: Node) -> Typed:
        self.visit_all(node.children)
        return BOOLEAN

    @lowers("assignment_expression")
    def assignment(self, node: Node) -> Expression | None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is not None and left.type == "declaration_expression":
            self._declare_all(left, self.visit(right))
            return None
        target = self._unread(left)[0]
        value = self.value_for(ClassOf(target), right)
        self.assign(target, value, node)
        return target

    # Control flow

    @lowers("using_statement", "lock_statement")
    def with_resource(self, node: Node) -> None:
        self.scoped(node.children)

    @lowers("foreach_statement")
    def for_each(self, node: Node) -> None:
        outer, item = self.scope, item_of(self.field(node, "right"))
        self._declare_all(node.child_by_field_name("left"), item, self.stated(node))
        self.field(node, "body")
        self.scope = outer

    @lowers("from_clause")
    def from_clause(self, node: Node) -> None:
        item = item_of(self.last(node))
        self._declare_all(node.child_by_field_name("name"), item, self.stated(node))

    @lowers("switch_body")
    def switch_body(self, node: Node) -> None:
        self.scoped(node.named_children, "branch")

    @lowers("switch_expression")
    def switch_expression(self, node: Node) -> Expression | None:
        self.visit(node.children[0])
        arms = [each for each in node.named_children if each.type == "switch_expression_arm"]
        return either(*[self.scoped(arm.named_children, "branch") for arm in arms])
