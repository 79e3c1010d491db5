"""Go's names, calls, literals and operators."""

from tree_sitter import Node

from cartographer.languages.go.declarations import CHANNEL, MAP, SLICE
from cartographer.languages.go.walker import GoWalker
from cartographer.languages.lowering import calls
from cartographer.languages.lowering.grammar import by_word
from cartographer.languages.lowering.operators import added
from cartographer.languages.lowering.values import collection, element_of, types_in
from cartographer.languages.syntax import parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    Expression,
    Join,
    Name,
    Result,
    Scalar,
    Text,
    Typed,
    either,
)

# The methods that the operators on a channel call. No other method can have such a name.
SEND, RECEIVE = "chan<-", "<-chan"

_BASIC_TYPES = (
    "any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32"
    " int64 rune uint uint8 uint16 uint32 uint64 uintptr"
)
_BUILT_IN_TYPES = {name: Name(name, 0) for name in (*_BASIC_TYPES.split(), "string")}


# Names


def identifier(walker: GoWalker, node: Node) -> Expression:
    word = walker.text(node)
    known = walker.scopes.visible.get(word) or _BUILT_IN_TYPES.get(word)
    return known or walker.facts.use(word, node)


def member(walker: GoWalker, node: Node) -> Attribute:
    children = node.children
    operand = children[0]
    if (kind := operand.type) in ("identifier", "package_identifier"):
        word = walker.text(operand)
        owner = walker.scopes.visible.get(word)
        if owner is None or kind == "package_identifier":
            owner, walker.qualifiers[word] = Name(word, 0), None
    else:
        owner = walker.visit(operand)
    return Attribute(owner, walker.text(children[-1]))


def selector(walker: GoWalker, node: Node) -> Attribute:
    """Go has no properties, so only a member of a package is worth mentioning."""
    selected = member(walker, node)
    if type(selected.of) is Name and selected.of.scope == 0:
        walker.facts.mention(selected, node)
    return selected


# Operators


def unary(walker: GoWalker, node: Node) -> Expression | None:
    operand = walker.field(node, "operand")
    if node.children[0].type != "<-":
        return operand
    walker.facts.operator(operand, RECEIVE, node)
    return element_of(operand)


def sum_(walker: GoWalker, node: Node, left: Node | None, right: Node | None) -> Join:
    """Unless it joins text, `+` keeps the type of its operands, which may have methods."""
    operands = added(walker, walker.visit(left), walker.visit(right), node).parts
    typed = (each for each in operands if each and type(each) is not Scalar)
    return Join(operands, None if Text in map(type, operands) else next(typed, None))


def index(walker: GoWalker, node: Node) -> Expression | None:
    whole, key = walker.field(node, "operand"), walker.field(node, "index")
    if type(key) is Text:
        walker.facts.operator(whole, "getElement", node, key)
    return element_of(whole)


def conversion(walker: GoWalker, node: Node) -> Expression:
    type_, operand = walker.field(node, "type"), walker.field(node, "operand")
    # The grammar cannot tell `List[int](x)` from `find[int](x)` or `handlers[name](x)`.
    if type(type_) is Applied and not _is_container(type_):
        return _indexed_call(walker, type_, [operand], node)
    return Typed(type_)


# Calls


def _panic(walker: GoWalker, arguments: list[Node], node: Node) -> None:
    for argument in arguments:
        walker.guarded(argument, "failure")


def _allocate(walker: GoWalker, arguments: list[Node], node: Node) -> Expression | None:
    """`make(T)` or `new(x)`. If `x` is a local, it may be a value as well as a type."""
    given = next(iter(walker.visit_all(arguments)), None)
    if type(given) is Applied and given.of is CHANNEL:
        # The site tells this channel from others of its type.
        return calls.invoke(walker, given, (), node, "new")
    is_local = type(given) is Name and given.scope != 0
    return Typed(given, given if is_local else None)


def _append(walker: GoWalker, arguments: list[Node], node: Node) -> Expression | None:
    head, *items = walker.visit_all(arguments) or [None]
    if arguments and arguments[-1].type == "variadic_argument":
        return either(head, *items)
    return either(head, collection(SLICE.name, items)) if any(items) else head


def _to_string(walker: GoWalker, arguments: list[Node], node: Node) -> Join:
    return Join((Text(""), *walker.visit_all(arguments)))


def _without_value(walker: GoWalker, arguments: list[Node], node: Node) -> None:
    walker.visit_all(arguments)


_BUILT_INS: dict[str, calls.BuiltIn] = by_word(
    {
        "panic": _panic,
        "make new": _allocate,
        "append": _append,
        "string": _to_string,
        f"cap close copy delete len recover {_BASIC_TYPES}": _without_value,
    }
)


def call(walker: GoWalker, node: Node) -> Expression | None:
    children = node.children
    function, listed = children[0], children[-1]
    if function.type == "index_expression":
        indexed = Applied(walker.field(function, "operand"), (walker.field(function, "index"),))
        return _indexed_call(walker, indexed, walker.visit_all(listed.named_children), listed)
    callee = walker.reference(function)
    if (
        type(callee) is Name
        and callee.name in _BUILT_INS
        and not calls.is_bound(walker, callee.name)
    ):
        return _BUILT_INS[callee.name](walker, parts(listed), node)
    # In a chain of calls, each is on the line of its own arguments.
    result = calls.invoke(walker, callee, parts(listed), listed)
    if len(children) > 2 and (types := walker.child(node, "type_arguments")):
        walker.facts.site(result).type_arguments = types_in(walker, types)
    return result


def _indexed_call(
    walker: GoWalker, callee: Applied, arguments: list[Expression | None], node: Node
) -> Result:
    """A call of `f[x]`, which is a generic function or else an element of a table."""
    result = walker.facts.call(either(callee.of, element_of(callee.of)), arguments, node)
    walker.facts.site(result).type_arguments = list(callee.arguments)
    return result


# Composite literals


def composite_literal(walker: GoWalker, node: Node) -> Expression | None:
    return _literal(walker, walker.field(node, "type"), walker.child(node, "body") or node)


def _literal(walker: GoWalker, type_: Expression | None, body: Node) -> Expression | None:
    if type(type_) is Applied and _is_container(type_):
        return _container(walker, type_, body)
    arguments: list[Expression | None] = []
    fields: dict[str, Expression | None] = {}
    for element in parts(body):
        if element.type == "keyed_element":
            key = _element(walker, None, element.children[0], is_key=True)
            name = key.text if type(key) is Text else walker.field_text(element, "key")
            fields[name] = _element(walker, None, element.children[-1])
        else:
            arguments.append(_element(walker, None, element))
    return type_ and walker.facts.call(type_, arguments, body, "new", fields)


def _container(walker: GoWalker, type_: Applied, body: Node) -> Typed:
    kind, keys, items = MAP if type_.of is MAP else SLICE, [], []
    for element in parts(body):
        if element.type == "keyed_element":
            keys.append(_element(walker, type_.arguments[0], element.children[0]))
            element = element.children[-1]
        items.append(_element(walker, type_.arguments[-1], element))
    has_keys = kind is MAP and len(keys) == len(items)
    return Typed(type_, collection(kind.name, items, keys if has_keys else ()) if items else None)


def _element(
    walker: GoWalker, type_: Expression | None, node: Node, *, is_key: bool = False
) -> Expression | None:
    """An inner literal may leave out its type. A word that is a struct's key names a field."""
    inner = node.child(0) or node
    if inner.type == "literal_value":
        return _literal(walker, type_, inner)
    return None if is_key and inner.type == "identifier" else walker.visit(inner)


def _is_container(type_: Applied) -> bool:
    return type_.of is SLICE or type_.of is MAP
