"""What C++ adds to expressions: qualified names, templates, construction and lambdas."""

from tree_sitter import Node

from cartographer.languages.c.declarators import Declarator, read_declarator
from cartographer.languages.c.definitions import (
    add_signature,
    declare_global,
    initializer_of,
    type_of,
)
from cartographer.languages.c.expressions import NUMBER, PRIMITIVES, arguments, invoke
from cartographer.languages.c.initializers import initial_value
from cartographer.languages.c.walker import CWalker
from cartographer.languages.lowering.definitions import new_function
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    Await,
    Container,
    Defined,
    Expression,
    Imported,
    Name,
    Receiver,
    Result,
    Typed,
    either,
    last_name,
)

# Even a number's type matters in C++, since it chooses among overloads.
A_NUMBER = Typed(NUMBER)

_CASTS = frozenset({"static_cast", "dynamic_cast", "reinterpret_cast", "const_cast"})
_POINTER_MAKERS = frozenset({"make_unique", "make_shared"})
_PASSING_ON = frozenset({"move", "forward", "ref", "cref", "bind"})
_SEQUENCES = frozenset({"vector", "array", "list", "deque"})


# Names and types


def qualified(walker: CWalker, node: Node) -> Expression | None:
    spelling = walker.text(node)
    if spelling.endswith("iterator"):
        # An iterator's type is dropped, since its value shows what it iterates over.
        return None
    expression = path(walker, steps_of(node), is_global=spelling.startswith("::"))
    named = expression.of if type(expression) is Applied else expression
    if named is not None:
        walker.facts.mention(named, node)
    return expression


def template_name(walker: CWalker, node: Node) -> Expression | None:
    walker.facts.mention(Name(simple_name(walker, node), walker.outer), node)
    return path(walker, [node])


def path(walker: CWalker, steps: list[Node], *, is_global: bool = False) -> Expression | None:
    expression: Expression | None = None
    for step in steps:
        word = simple_name(walker, step)
        if expression is not None:
            expression = Attribute(expression, word)
        elif word == "std":
            expression = walker.standard_library
        else:
            expression = Name(word, 0 if is_global else walker.outer)
    listed = walker.child(steps[-1], "arguments") if steps else None
    return Applied(expression, tuple(arguments(walker, listed))) if listed else expression


def steps_of(node: Node) -> list[Node]:
    """The parts of `a::b<T>::c`."""
    if node.type == "nested_namespace_specifier":
        return [step for part in parts(node) for step in steps_of(part)] or [node]
    steps = []
    while node.type == "qualified_identifier" and (inner := node.child_by_field_name("name")):
        if scope := node.child_by_field_name("scope"):
            steps.append(scope)
        node = inner
    return [*steps, node]


def simple_name(walker: CWalker, node: Node) -> str:
    """A name without its template arguments."""
    if node.child_count == 0:
        return walker.text(node)
    if node.type == "dependent_name":
        node = next(iter(parts(node)), node)
    if node.type.startswith("template_"):
        node = walker.child(node, "name") or node
    if node.type == "operator_cast":
        return f"operator {' '.join(walker.field_text(node, 'type').split())}"
    spelling = walker.text(node)
    return "".join(spelling.split()) if node.type == "operator_name" else spelling


# Values


def member(walker: CWalker, node: Node) -> Attribute:
    owner, field = dereferenced(walker, node), walker.child(node, "field")
    if field is None or field.type == "field_identifier":
        return Attribute(owner, walker.text(field))
    return Attribute(owner, simple_name(walker, steps_of(field)[-1]))


def dereferenced(walker: CWalker, node: Node) -> Expression | None:
    """Smart pointers and iterators declare what `*` and `->` reach as `awaited`."""
    value = walker.field(node, "argument")
    if value is None or type(value) is Receiver:
        return value
    return Await(value) if walker.field_text(node, "operator") in ("*", "->") else value


def subscript(walker: CWalker, node: Node) -> Expression | None:
    whole = walker.field(node, "argument")
    indices = arguments(walker, walker.child(node, "indices"))
    return either(whole, walker.facts.operator(whole, "operator[]", node, *indices))


def lambda_(walker: CWalker, node: Node) -> Defined:
    walker.field(node, "captures")
    function = new_function(walker, node)
    with walker.inside_function(function) as defined:
        add_signature(walker, function, walker.child(node, "declarator"))
        walker.field(node, "body")
    return defined


# Calls


def call(walker: CWalker, node: Node) -> Expression | None:
    children = node.children
    callee, listed = walker.reference(children[0]), children[-1]
    stated: tuple[Expression | None, ...] = ()
    if type(callee) is Applied:
        stated, callee = callee.arguments, callee.of
    name = last_name(callee)
    if stated and name in _CASTS:
        return Typed(stated[0], either(*arguments(walker, listed)))
    if stated and name in _POINTER_MAKERS:
        made = _construct(walker, stated[0], arguments(walker, listed), node)
        return Container("unique_ptr", (made or Typed(stated[0]),))
    if name in _PASSING_ON and type(callee) is Attribute and type(callee.of) is Imported:
        return next(iter(arguments(walker, listed)), None)
    if callee in PRIMITIVES:
        walker.visit(listed)
        return A_NUMBER
    result = invoke(walker, callee, listed, node)
    if stated:
        walker.facts.site(result).type_arguments = list(stated)
    return result


def new(walker: CWalker, node: Node) -> Result | None:
    stated = walker.field(node, "type")
    return _construct(walker, stated, arguments(walker, walker.child(node, "arguments")), node)


def _construct(
    walker: CWalker, stated: Expression | None, given: list[Expression | None], node: Node
) -> Result | None:
    if stated is None or stated in PRIMITIVES:
        return None
    return walker.facts.call(stated, given, node, "new")


# Variables


def declare_variable(
    walker: CWalker, node: Node, declarator: Declarator, stated: Expression | None
) -> None:
    name, function = declarator.name, declarator.function
    if not walker.in_function:
        declare_global(walker, node, declarator, stated, _initializer(walker, declarator, stated))
    elif function is None:
        value = _initializer(walker, declarator, stated)
        _declare_local(walker, name, value, type_of(declarator, stated))
    elif not declarator.is_pointer:
        # The grammar reads `Lock lock(mutex);` as a function that takes a `mutex`.
        given = [_as_argument(walker, each) for each in parts(walker.child(function, "parameters"))]
        _declare_local(walker, name, _construct(walker, stated, given, function), stated)


def _initializer(
    walker: CWalker, declarator: Declarator, stated: Expression | None
) -> Expression | None:
    value = declarator.value
    if value is None:
        is_class = type(stated) is not Applied and not last_name(stated).endswith("_t")
        is_made = is_class and walker.in_function and not declarator.is_pointer
        name = declarator.name
        return _construct(walker, stated, [], name) if is_made and name else None
    if value.type == "argument_list":
        given = arguments(walker, value)
        is_copy = stated is None or declarator.is_pointer
        return either(*given) if is_copy else _construct(walker, stated, given, value)
    if (
        value.type != "initializer_list"
        or declarator.dimensions
        or first(value, "initializer_pair")
    ):
        return initializer_of(walker, declarator, stated)
    if type(stated) is Applied and last_name(stated) in _SEQUENCES:
        element = next(iter(stated.arguments), None)
        return Container("vector", (initial_value(walker, value, element, dimensions=1),))
    return _construct(walker, stated, arguments(walker, value), value)


def _as_argument(walker: CWalker, parameter: Node) -> Expression | None:
    word = walker.child(parameter, "type")
    value = walker.scopes.visible.get(walker.text(word)) or walker.visit(word)
    is_call = read_declarator(walker.child(parameter, "declarator")).is_callable
    return walker.facts.call(value, [], parameter) if is_call else value


def _declare_local(
    walker: CWalker, name: Node | None, value: Expression | None, declared: Expression | None
) -> None:
    if name is None or name.type != "structured_binding_declarator":
        walker.scopes.declare_local(walker.text(name), value, declared)
        return
    for position, part in enumerate(parts(name)):
        is_pair = value is not None and position < 2
        half = Attribute(value, ("first", "second")[position]) if is_pair else None
        walker.scopes.declare_local(walker.text(part), half)


def range_loop(walker: CWalker, node: Node) -> None:
    walker.field(node, "initializer")
    whole, item = walker.field(node, "right"), None
    if whole is not None:
        item = either(whole, Await(walker.facts.operator(whole, "begin", node) or whole))
    name = read_declarator(walker.child(node, "declarator")).name
    _declare_local(walker, name, item, walker.field(node, "type"))
    walker.field(node, "body")


def catch(walker: CWalker, node: Node) -> None:
    for caught in parts(walker.child(node, "parameters")):
        name = read_declarator(walker.child(caught, "declarator")).name
        _declare_local(walker, name, None, walker.field(caught, "type"))
    walker.guarded(walker.child(node, "body"), "failure")
