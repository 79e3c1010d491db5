"""Functions, and the names that anonymous ones take from where they stand."""

from tree_sitter import Node

from cartographer.languages.documentation import comment_above
from cartographer.languages.javascript import jsdoc
from cartographer.languages.javascript.expressions import Expressions
from cartographer.languages.lowering import lowers
from cartographer.languages.syntax import end_line, first, line, parts, text
from cartographer.records.expressions import (
    Await,
    ClassOf,
    Container,
    Defined,
    Either,
    Expression,
    Name,
    Receiver,
    Result,
    Typed,
    either,
)
from cartographer.records.facts import Class, Function, FunctionKind, Parameter

FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
TRANSPARENT = frozenset(
    {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"}
)
# The nodes between a definition and the statement or member that its comment stands above.
_HOLDERS = frozenset(
    {
        *("export_statement", "ambient_declaration", "expression_statement", "pair"),
        *("lexical_declaration", "variable_declaration", "variable_declarator"),
        *("assignment_expression", "field_definition", "public_field_definition"),
        *("arguments", "call_expression", *TRANSPARENT),
    }
)
_SIGNATURES = ("function_signature", "method_signature")
_PROPERTY_MODIFIERS = ("accessibility_modifier", "readonly", "override_modifier")


class Functions(Expressions):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        # The names that functions, classes and objects further down the tree are to take.
        self.names: dict[int, str] = {}
        self._is_async = False
        self._has_async = b"async" in source
        self.stated = jsdoc.stated_types(source)

    @lowers(*FUNCTIONS)
    def function_expression(self, node: Node) -> Defined:
        own = self.field_text(node, "name")
        defined = self.function(node, self.names.pop(node.id, own))
        if own and own not in self.scopes[defined.scope].variables:
            self.bind(own, defined, scope=defined.scope)
        return defined

    def function(self, node: Node, name: str, kind: FunctionKind = "function") -> Defined:
        """Define a function, which is a member of the current class unless its kind is plain."""
        home, body = self.scope, node.child_by_field_id(self.field_ids["body"])
        function = Function(home, {}, name, line(node), end_line(node), kind=kind)
        function.abstract = body is None
        function.public = kind != "function" and not name.startswith(("_", "#"))
        if name:
            function.doc = documentation(node)

        outer = self.this, self.known, self._is_async
        self._is_async = self._has_async and first(node, "async") is not None
        if self.known:
            self.known = {}
        with self.enter(function) as defined:
            if node.type != "arrow_function":
                self.this = defined.scope if kind == "function" else receiver_for(kind, home)
            type_parameters = self.type_parameters(node)
            self._parameters(node, function)
            function.returns.declared = self.field(node, "return_type")
            if name and function.line in self.stated:
                self._apply_comment(function)
            if body is not None and body.type == "statement_block":
                self.statements(body)
            else:
                self.return_(self.visit(body))
        self.this, self.known, self._is_async = outer

        stated = function.returns.declared
        if type_parameters and type(stated) is Name and stated.name in type_parameters:
            # Each caller gets its own type, so what is returned to all of them would mislead.
            function.returns.values = []
        this = function.variables.get("this")
        if this is not None and this.declared is None:
            # `call` and `apply` give it by keyword.
            function.parameters.append(Parameter("this", optional=True))
        return defined

    def statements(self, block: Node) -> None:
        for statement in block.named_children:
            kind = statement.type
            if kind == "expression_statement":
                self.visit(statement.child(0))
            elif kind != "comment":
                self.visit(statement)

    def _apply_comment(self, function: Function) -> None:
        for name, stated in self.stated.pop(function.line).items():
            variable = function.returns if name == jsdoc.RETURNED else function.variables.get(name)
            if variable is not None and (value := jsdoc.value_of(stated, function.parent)):
                variable.values.append(value)

    def commented(self, value: Expression | None, node: Node) -> Expression | None:
        """An assigned value, with the type that a comment above the assignment gives it."""
        stated = self.stated and self.stated.get(line(node), {}).get(jsdoc.HELD)
        return either(value, jsdoc.value_of(stated, self.scope)) if stated else value

    def return_(self, value: Expression | None) -> None:
        if value is None or not self._is_async:
            self.give_back(value)
            return
        promised = value.of if type(value) is Await else value
        if type(promised) is Result:
            self.site(promised).returned = True
        self.give_back(Container("Promise", (Await(promised),)))

    def _parameters(self, node: Node, function: Function) -> None:
        listed = node.child_by_field_id(self.field_ids["parameters"])
        if listed is None and (sole := node.child_by_field_name("parameter")):
            self.add_parameter(Parameter(self.text(sole)))
        for item in parts(listed):
            if item.type == "identifier":
                self.add_parameter(Parameter(self.text(item)))
            else:
                self._parameter(item, function)

    def _parameter(self, item: Node, function: Function) -> None:
        form, field = item.type, item.child_by_field_id
        left, right = ("left", "right") if form == "assignment_pattern" else ("pattern", "value")
        pattern, default = field(self.field_ids[left]) or item, field(self.field_ids[right])
        declared, kind = self.field(item, "type"), pattern.type
        if kind == "this":
            self.this = self.scope
            self.bind("this", declared=declared)
            return
        is_variadic = kind == "rest_pattern"
        is_named = is_variadic or kind == "identifier"
        name = self.text(pattern).lstrip(". ") if is_named else _stand_in(pattern, function)
        is_optional = default is not None or form == "optional_parameter"
        self.add_parameter(Parameter(name, is_optional, is_variadic), declared, self.visit(default))
        if not is_named:
            for part, value in self.unpack(pattern, Name(name, self.scope)):
                self.bind(part, value)
        elif function.kind == "constructor" and first(item, *_PROPERTY_MODIFIERS):
            self.bind(name, Name(name, self.scope), declared, scope=function.parent)

    def expect(self, value: Expression | None, expected: Expression | None) -> None:
        """Let a function's parameters take their types from the type that it is said to have."""
        defined = _spelt_out(value)
        if defined and expected and isinstance(self.scopes[defined.scope], Function):
            self.bind("<expected>", defined, expected, scope=defined.scope)

    def give_this(self, value: Expression | None, this: Expression | None) -> None:
        """Record an object that a plain function of this file is called on."""
        variable = self.variable_of(value) if type(value) is Name else None
        for option in variable.values if variable else (value,):
            scope = self.scopes[option.scope] if type(option) is Defined else None
            if type(scope) is Function and "this" in scope.variables and this is not None:
                scope.variables["this"].values.append(this)

    def definition(self, value: Expression | None) -> Class | Function | None:
        """The class, object or function that an expression spells out."""
        defined = _spelt_out(value)
        scope = self.scopes[defined.scope] if defined else None
        return scope if type(scope) is Function or type(scope) is Class else None


def _spelt_out(value: Expression | None) -> Defined | None:
    """A definition comes first among what it is merged with or wrapped in."""
    if type(value) is Typed:
        value = value.of
    if type(value) is Either:
        value = value.options[0]
    return value if type(value) is Defined else None


def receiver_for(kind: FunctionKind, cls: int) -> Expression:
    return ClassOf(Receiver(cls)) if kind == "static" else Receiver(cls)


def unwrapped(node: Node) -> Node:
    """An expression without its brackets and type assertions."""
    while node.type in TRANSPARENT and (inner := parts(node)):
        node = inner[0]
    return node


def documentation(node: Node) -> str:
    """The comment above a definition, its decorators or the first of its overloads."""
    while (parent := node.parent) is not None and parent.type in _HOLDERS:
        if node.type == "pair":
            break
        node = parent
    while (above := node.prev_named_sibling) is not None:
        if above.type == "comment":
            return comment_above(node)
        declaration = above.child_by_field_name("declaration") or above
        if above.type != "decorator" and declaration.type not in _SIGNATURES:
            return ""
        if node.type in _SIGNATURES and _name(above) != _name(node):
            return ""
        node = above
    return ""


def _name(node: Node) -> str:
    return text(node.child_by_field_name("name"))


def _stand_in(pattern: Node, function: Function) -> str:
    """A name for a parameter that is unpacked at once."""
    name = "{…}" if pattern.type == "object_pattern" else "[…]"
    return name if name not in function.variables else f"{name}{len(function.parameters)}"
