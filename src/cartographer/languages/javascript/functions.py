"""Functions, their parameters and what they return."""

import re

from tree_sitter import Node

from cartographer.languages.javascript import jsdoc
from cartographer.languages.javascript.annotations import bind_type_parameters
from cartographer.languages.javascript.comments import documentation
from cartographer.languages.javascript.keys import CONSTRUCTOR
from cartographer.languages.javascript.state import ScriptWalker, defined_in
from cartographer.languages.lowering import assignment, definitions, values
from cartographer.languages.syntax import first, line, parts
from cartographer.records.expressions import (
    Await,
    ClassOf,
    Container,
    Defined,
    Expression,
    Name,
    Receiver,
    Result,
    TypeParameter,
    either,
)
from cartographer.records.facts import (
    Block,
    Class,
    ClassKind,
    Function,
    FunctionKind,
    Parameter,
    Variable,
)

FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
TRANSPARENT = frozenset(
    {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"}
)
_PROPERTY_MODIFIERS = ("accessibility_modifier", "readonly", "override_modifier")
_SETS_FIELD = re.compile(r"this[.[][\w$\]]+ = ")


def expression(walker: ScriptWalker, node: Node) -> Defined:
    own = walker.field_text(node, "name")
    defined = define(walker, node, walker.names.pop(node.id, own))
    if own:
        walker.scopes.all[defined.scope].variables.setdefault(own, Variable([defined]))
    return defined


def declaration(walker: ScriptWalker, node: Node) -> Defined:
    scopes, name = walker.scopes, walker.field_text(node, "name")
    is_class = is_constructor(walker, node, name)
    defined = define_as_class(walker, node, name) if is_class else define(walker, node, name)
    scopes.bind(name, defined)
    if predicate := first(walker.child(node, "return_type"), "type_predicate"):
        # `isCat` also names the type in `x is Cat`, so that a test in another file can use it.
        with scopes.enter(Block(defined.scope, {})):
            proved = walker.field(predicate, "type")
        scopes.bind(name, TypeParameter(name, proved))
    return defined


def signature(walker: ScriptWalker, node: Node) -> None:
    """An overload's signature adds nothing to the implementation that follows it."""
    statement = node.parent if node.parent and node.parent.type == "export_statement" else node
    if statement.parent is not None and statement.parent.type == "ambient_declaration":
        declaration(walker, node)


def define(walker: ScriptWalker, node: Node, name: str, kind: FunctionKind = "function") -> Defined:
    """Define a function, which is a member of the current class unless its kind is plain."""
    scopes, body = walker.scopes, walker.child(node, "body")
    has_block = body is not None and body.type == "statement_block"
    # A framework's rule may yet name an anonymous function, such as a route's handler.
    doc = documentation(node) if name or has_block else ""
    function = definitions.new_function(walker, node, name, doc, kind)
    function.abstract = body is None
    function.public = kind != "function" and not name.startswith(("_", "#"))

    outer = walker.this, walker.is_async
    walker.is_async = walker.has_async and first(node, "async") is not None
    with scopes.enter(function) as defined:
        if scopes.visible:
            scopes.hide_all()
        if node.type != "arrow_function":
            walker.this = defined.scope if kind == "function" else receiver(kind, function.parent)
        type_parameters = bind_type_parameters(walker, node)
        listed = walker.child(node, "parameters") or walker.child(node, "parameter")
        definitions.add_parameters(walker, listed)
        function.returns.declared = walker.field(node, "return_type")
        if name and function.line in walker.jsdoc_types:
            _apply_jsdoc(walker, function)
        if body is not None and has_block:
            statements(walker, body)
        else:
            _add_return(walker, walker.visit(body))
    walker.this, walker.is_async = outer

    stated = function.returns.declared
    if type(stated) is Name and stated.name in type_parameters:
        # The result's type is each caller's own, and the returned values would mix all callers'.
        function.returns.values = []
    this = function.variables.get("this")
    if this is not None and this.declared is None:
        # `call` and `apply` give it by keyword.
        function.parameters.append(Parameter("this", optional=True))
    return defined


def statements(walker: ScriptWalker, block: Node) -> None:
    for statement in block.named_children:
        walker.visit(statement.child(0) if statement.type == "expression_statement" else statement)


def return_(walker: ScriptWalker, node: Node) -> None:
    _add_return(walker, values.last_value(walker, node))


def _add_return(walker: ScriptWalker, value: Expression | None) -> None:
    if value is not None and walker.is_async:
        promised = value.of if type(value) is Await else value
        if type(promised) is Result:
            walker.facts.site(promised).returned = True
        value = Container("Promise", (Await(promised),))
    walker.facts.add_return(value)


# Parameters


def plain_parameter(walker: ScriptWalker, node: Node) -> None:
    walker.scopes.add_parameter(Parameter(walker.text(node)))


def parameter(walker: ScriptWalker, node: Node) -> None:
    scopes, function = walker.scopes, walker.scopes.current
    left, right = ("left", "right") if node.type == "assignment_pattern" else ("pattern", "value")
    pattern, default = walker.child(node, left) or node, walker.child(node, right)
    declared, kind = walker.field(node, "type"), pattern.type
    if kind == "this":
        walker.this = scopes.index
        scopes.bind("this", declared=declared)
        return

    is_variadic = kind == "rest_pattern"
    is_named = is_variadic or kind == "identifier"
    name = walker.text(pattern).lstrip(". ") if is_named else _placeholder(walker, pattern)
    is_optional = default is not None or node.type == "optional_parameter"
    added = Parameter(name, is_optional, is_variadic)
    variable = scopes.add_parameter(added, declared, walker.visit(default))
    if walker.child(node, "decorator"):
        decorate(walker, variable, node.children_by_field_name("decorator"))
    is_constructor = type(function) is Function and function.kind == "constructor"
    if not is_named:
        assignment.declare(walker, pattern, Name(name, scopes.index))
    elif is_constructor and first(node, *_PROPERTY_MODIFIERS):
        field = scopes.bind(name, Name(name, scopes.index), declared, function.parent)
        field.line, field.decorators = line(node), variable.decorators


def _placeholder(walker: ScriptWalker, pattern: Node) -> str:
    """A name for a parameter that is unpacked at once."""
    function = walker.scopes.current
    name = "{…}" if pattern.type == "object_pattern" else "[…]"
    if type(function) is Function and name in function.variables:
        return f"{name}{len(function.parameters)}"
    return name


def decorate(walker: ScriptWalker, target: object, decorators: list[Node]) -> None:
    for node in decorators:
        decorator = values.last_value(walker, node)
        if isinstance(target, (Defined, Variable)):
            walker.facts.decorate(target, decorator, node)


# Types that come from outside the function


def _apply_jsdoc(walker: ScriptWalker, function: Function) -> None:
    for name, stated in walker.jsdoc_types.pop(function.line).items():
        variable = function.returns if name == jsdoc.RETURNED else function.variables.get(name)
        if variable is not None and (value := jsdoc.value_of(stated, function.parent)):
            variable.values.append(value)


def with_jsdoc(walker: ScriptWalker, value: Expression | None, node: Node) -> Expression | None:
    """An assigned value, with the type that a comment above the assignment gives it."""
    stated = walker.jsdoc_types and walker.jsdoc_types.get(line(node), {}).get(jsdoc.HELD)
    return either(value, jsdoc.value_of(stated, walker.scopes.index)) if stated else value


def give_signature(
    walker: ScriptWalker, value: Expression | None, expected: Expression | None
) -> None:
    """Let a function's parameters take their types from the type that it is said to have."""
    defined = defined_in(value)
    if defined and expected and type(walker.definition(defined)) is Function:
        walker.scopes.bind("<expected>", defined, expected, defined.scope)


def bind_this(walker: ScriptWalker, value: Expression | None, this: Expression | None) -> None:
    """Record an object that a plain function of this file is called on."""
    for option in walker.values_held_by(value):
        scope = walker.scopes.all[option.scope] if type(option) is Defined else None
        if type(scope) is Function and "this" in scope.variables and this is not None:
            scope.variables["this"].values.append(this)


def receiver(kind: FunctionKind, cls: int) -> Expression:
    return ClassOf(Receiver(cls)) if kind == "static" else Receiver(cls)


# Functions that stand for classes


def is_constructor(walker: ScriptWalker, function: Node, name: str) -> bool:
    if not name.lstrip("_")[:1].isupper() or function.type == "arrow_function":
        return False
    sets_fields = walker.contains(function, _SETS_FIELD)
    return sets_fields or name.encode() in walker.prototype_owners


def define_as_class(walker: ScriptWalker, node: Node, name: str) -> Defined:
    """A function that is called with `new`."""
    with walker.scopes.enter(new_class(walker, node, name, "class")) as defined:
        walker.scopes.bind(CONSTRUCTOR, define(walker, node, CONSTRUCTOR, "constructor"))
    return defined


def new_class(walker: ScriptWalker, node: Node, name: str, kind: ClassKind) -> Class:
    """A class, which is private until it is exported."""
    doc = documentation(node) if name and kind != "extension" else ""
    definition = definitions.new_class(walker, node, name, doc, kind)
    definition.public = False
    return definition


def unwrapped(node: Node) -> Node:
    """An expression without its brackets and type assertions."""
    while node.type in TRANSPARENT and (inner := parts(node)):
        node = inner[0]
    return node
