"""Go's calls, literals and operators."""

from tree_sitter import Node

from cartographer.languages.go.declarations import BUILT_IN_TYPES, MAP, SLICE, Declarations
from cartographer.languages.go.frameworks import COMMAND_PACKAGES, HANDLER_FIELDS, SUBROUTER_METHODS
from cartographer.languages.lowering import lowers
from cartographer.languages.syntax import operation, parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    Container,
    Defined,
    Expression,
    Name,
    Part,
    Result,
    Text,
    Typed,
    either,
    last_name,
)
from cartographer.records.facts import Function

# The forms that can spell a function. Other values add nothing to a declared type.
FUNCTION_FORMS = (Name, Attribute, Defined)

_BUILT_IN_FUNCTIONS = frozenset(
    ("append", "cap", "close", "copy", "delete", "len", "make", "new", "panic", "recover")
)


class Expressions(Declarations):
    @lowers(
        *("comment", "int_literal", "float_literal", "imaginary_literal", "rune_literal"),
        *("nil", "true", "false", "iota", "break_statement", "continue_statement"),
    )
    def _leaf(self, node: Node) -> None:
        return None

    @lowers("interpreted_string_literal", "raw_string_literal")
    def _string(self, node: Node) -> Text:
        return self.literal(self.text(node)[1:-1])

    @lowers("selector_expression")
    def _selector(self, node: Node) -> Attribute:
        member = self._member(node)
        if type(member.of) is Name and member.of.scope == 0:
            self.mention(member, node)
        return member

    def _member(self, node: Node) -> Attribute:
        children = node.children
        operand = children[0]
        if operand.type == "identifier":
            word = self.text(operand)
            owner: Expression | None = self.visible.get(word)
            if owner is None:
                owner, self.qualifiers[word] = Name(word, 0), None
        else:
            owner = self.visit(operand)
        return Attribute(owner, self.text(children[-1]))

    @lowers("unary_expression")
    def _unary(self, node: Node) -> Expression | None:
        operand = self.field(node, "operand")
        is_receive = node.children[0].type == "<-"
        return element_of(operand) if is_receive else operand

    @lowers("binary_expression")
    def _binary(self, node: Node) -> Expression | None:
        before, operator, after = operation(node)
        left = self.visit(before)
        if operator in ("&&", "||"):
            self.guarded(after)
            return None
        right = self.visit(after)
        if operator in ("==", "!=", "<", "<=", ">", ">="):
            return None
        # Arithmetic keeps its operands' type, which may have methods. Joined text is no literal.
        value = left or right
        return None if type(value) is Text else value

    @lowers("index_expression")
    def _index(self, node: Node) -> Part | None:
        operand = self.field(node, "operand")
        self.field(node, "index")
        return element_of(operand)

    @lowers("slice_expression", "type_instantiation_expression")
    def _slice(self, node: Node) -> Expression | None:
        return next(iter(self.visit_all(node.named_children)), None)

    @lowers("type_assertion_expression")
    def _assertion(self, node: Node) -> Typed:
        self.field(node, "operand")
        return Typed(self.field(node, "type"))

    @lowers("type_conversion_expression")
    def _conversion(self, node: Node) -> Expression:
        type_, operand = self.field(node, "type"), self.field(node, "operand")
        # The grammar cannot tell `List[int](x)` from `find[int](x)` or `handlers[name](x)`.
        if type(type_) is Applied and self.text(node)[:1] != "[" and type_.of not in (MAP, SLICE):
            return self._instantiated_call(type_, [operand], node)
        return Typed(type_)

    @lowers("call_expression")
    def _call(self, node: Node) -> Expression | None:
        children = node.children
        function, listed = children[0], children[-1]
        callee: Expression | None
        if function.type == "selector_expression":
            callee = self._member(function)
        elif function.type == "identifier":
            word = self.text(function)
            callee = self.visible.get(word)
            if callee is None and (word in _BUILT_IN_FUNCTIONS or word in BUILT_IN_TYPES):
                return self._built_in(word, parts(listed))
            callee = callee or Name(word, 0)
        elif function.type == "index_expression":
            indexed = Applied(self.field(function, "operand"), (self.field(function, "index"),))
            return self._instantiated_call(indexed, self.visit_all(listed.named_children), listed)
        else:
            callee = self.visit(function)
        arguments = self.visit_all(listed.named_children)
        result = self.call(callee, arguments, listed)
        if len(children) > 2 and (types := node.child_by_field_name("type_arguments")):
            self.site(result).type_arguments = self.visit_all(types.named_children)
        if arguments and last_name(callee) in SUBROUTER_METHODS:
            self._hand_router(result, arguments[-1])
        return result

    def _instantiated_call(
        self, callee: Applied, arguments: list[Expression | None], node: Node
    ) -> Result:
        """A call of `f[x]`, which is a generic function or else an element of a table."""
        result = self.call(either(callee.of, element_of(callee.of)), arguments, node)
        self.site(result).type_arguments = list(callee.arguments)
        return result

    def _built_in(self, name: str, nodes: list[Node]) -> Expression | None:
        if name == "panic":
            for node in nodes:
                self.guarded(node, "failure")
            return None
        head, *rest = self.visit_all(nodes) or [None]
        if name in ("make", "new"):
            return Typed(head)
        if name != "append":
            return None
        functions = either(*[each for each in rest if type(each) in FUNCTION_FORMS])
        if functions is None or nodes[-1].type == "variadic_argument":
            return either(head, functions)
        return either(head, Container(SLICE.name, (functions,)))

    def _hand_router(self, router: Result, argument: Expression | None) -> None:
        """In `r.Route("/users", func(r chi.Router) {...})`, the inner `r` is the new router."""
        function = self.scopes[argument.scope] if type(argument) is Defined else None
        if type(function) is Function and len(function.parameters) == 1:
            function.variables[function.parameters[0].name].values.append(router)

    # Composite literals

    @lowers("composite_literal")
    def _composite(self, node: Node) -> Expression | None:
        return self._literal_of(self.field(node, "type"), node.child_by_field_name("body") or node)

    def _literal_of(self, type_: Expression | None, body: Node) -> Expression | None:
        if type(type_) is Applied and type_.of in (SLICE, MAP):
            return self._container(type_, body)
        arguments: list[Expression | None] = []
        fields: dict[str, Expression | None] = {}
        for element in parts(body):
            value = self._element(None, element)
            if element.type == "keyed_element":
                fields[self.field_text(element, "key")] = value
            else:
                arguments.append(value)
        if type_ is None:
            return None
        made = self.call(type_, arguments, body, "new")
        self.site(made).keywords = fields or None
        if type(type_) is Applied:
            self.site(made).type_arguments = list(type_.arguments)
        for name in HANDLER_FIELDS:
            self.set_handler(Attribute(made, name), fields.get(name), body)
        return made

    def _container(self, type_: Applied, body: Node) -> Typed:
        values = [self._element(type_.arguments[-1], element) for element in parts(body)]
        functions = either(*[each for each in values if type(each) in FUNCTION_FORMS])
        return Typed(type_, Container(SLICE.name, (functions,)) if functions else None)

    def _element(self, type_: Expression | None, node: Node) -> Expression | None:
        """The value of a literal's element. An inner literal may leave out its type."""
        if node.type == "keyed_element":
            key, node = node.children[0], node.children[-1]
            if key.child_count and key.children[0].type != "identifier":
                self.visit(key)
        inner = node.children[0] if node.child_count else node
        is_bare = inner.type == "literal_value"
        return self._literal_of(type_, inner) if is_bare else self.visit(inner)

    def set_handler(self, field: Attribute, value: Expression | None, node: Node) -> None:
        """Record `command.Run = f` as a call, which is what a framework's data can describe."""
        if value is None or field.name not in HANDLER_FIELDS:
            return
        if any(each.module.startswith(COMMAND_PACKAGES) for each in self.facts.imports):
            self.call(Attribute(field.of, f"{field.name}="), [value], node)


def element_of(container: Expression | None) -> Part | None:
    return Part(container, 0) if container else None
