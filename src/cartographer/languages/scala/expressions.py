"""Scala's calls, lambdas, strings and types."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from cartographer.languages.lowering import values
from cartographer.languages.lowering.builder import joined, literal
from cartographer.languages.lowering.definitions import new_function
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.nominal.definitions import own_constructor
from cartographer.languages.nominal.expressions import BOOLEAN, added, array_of, class_literal
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Attribute,
    Expression,
    Name,
    Part,
    Result,
    Signature,
    Tuple,
    Typed,
)
from cartographer.records.facts import Function, Parameter, SiteKind

# A placeholder's function is the smallest argument around it, so only these are looked into.
_AROUND_PLACEHOLDER = frozenset(
    {
        *("field_expression", "call_expression", "generic_function", "infix_expression"),
        *("prefix_expression", "postfix_expression", "match_expression"),
    }
)
_UNDERSCORE = re.compile(r"_(?!\w)")
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})


def name(walker: Walker, node: Node) -> Expression | None:
    word = walker.text(node)
    if word == "this":
        return walker.scopes.receiver()
    return walker.scopes.super() if word == "super" else walker.facts.use(word, node)


def member(walker: Walker, node: Node) -> Expression | None:
    """A method that takes no arguments runs where it is named, so a called one is mentioned too."""
    owner, *_, named = parts(node)
    value, word = walker.visit(owner), walker.text(named)
    if word[:1] == "_" and word[1:].isdecimal() and len(word) == 2:
        return value and Part(value, max(int(word[1:]) - 1, 0))
    selected = Attribute(value, word)
    walker.facts.mention(selected, named)
    return selected


def call(walker: Walker, node: Node) -> Result:
    """`f[T](a)(b)` is one call, with the arguments of all its lists."""
    lists: list[Node] = []
    while node.type == "call_expression":
        lists.insert(0, node.children[-1])
        node = node.children[0]
    types = walker.child(node, "type_arguments")
    called = node.children[0] if types else node
    is_chained = called.type == "identifier" and walker.text(called) == "this"
    result = invoke(walker, own_constructor(walker) if is_chained else walker.visit(called), lists)
    if types:
        walker.facts.site(result).type_arguments = values.types_in(walker, types)
    return result


def statement(walker: Walker, node: Node) -> None:
    """In a class's body, `get("/") { ... }` takes its last argument by name, as a function."""
    head = node.children[0] if node.type == "call_expression" else None
    if head is None or head.type != "call_expression":
        walker.visit(node)
        return
    site, last = walker.facts.site(call(walker, head)), node.children[-1]
    if last.type in ("case_block", "colon_argument") or first(last, "lambda_expression"):
        site.arguments.append(walker.visit(last))
        return
    with walker.scopes.enter(new_function(walker, last)) as defined:
        walker.visit_all(parts(last))
    site.arguments.append(defined)


def invoke(
    walker: Walker, callee: Expression | None, lists: Sequence[Node], kind: SiteKind = "call"
) -> Result:
    given: list[Expression | None] = []
    keywords: dict[str, Expression | None] = {}
    rest = None
    for listed in lists:
        for each in parts(listed) if listed.type == "arguments" else [listed]:
            if each.type == "assignment_expression" and each.children[0].type == "identifier":
                keywords[walker.text(each.children[0])] = argument(walker, each.children[-1])
            elif each.type == "vararg":
                rest = walker.visit(each.children[0])
            else:
                given.append(argument(walker, each))
    result = walker.facts.call(callee, given, lists[0], kind, keywords)
    if rest is not None:
        site = walker.facts.site(result)
        site.spread, site.rest = True, rest
    return result


def argument(walker: Walker, node: Node) -> Expression | None:
    """One with a placeholder, such as `_.name`, is a function."""
    while node.type in ("block", "parenthesized_expression") and len(parts(node)) == 1:
        node = parts(node)[0]
    if not _has_placeholder(walker, node):
        return walker.visit(node)
    with walker.scopes.enter(new_function(walker, node)) as defined:
        walker.facts.add_return(walker.visit(node))
    return defined


def _has_placeholder(walker: Walker, node: Node) -> bool:
    may_have = node.type in _AROUND_PLACEHOLDER and walker.contains(node, _UNDERSCORE)
    pending = [node] if may_have else []
    for each in pending:
        if each.type in _AROUND_PLACEHOLDER or each.type == "arguments":
            if first(each, "wildcard"):
                return True
            pending += each.named_children if each.type != "arguments" else ()
    return False


def placeholder(walker: Walker, node: Node) -> Name | None:
    function = walker.scopes.current
    if type(function) is not Function or function.name:
        return None
    word = f"_{len(function.parameters)}"
    walker.scopes.add_parameter(Parameter(word))
    return Name(word, walker.scopes.index)


def infix(walker: Walker, node: Node) -> Expression | None:
    left, sign, right = parts(node)[0], walker.child(node, "operator"), parts(node)[-1]
    word, owner = walker.text(sign), walker.visit(left)
    if word.isidentifier():
        is_listed = right.type == "tuple_expression"
        given = [argument(walker, each) for each in (parts(right) if is_listed else [right])]
        return walker.facts.call(Attribute(owner, word), given, sign or node)
    other = walker.visit(right)
    if word in _COMPARISONS:
        return BOOLEAN
    if word == "->":
        return Tuple((owner, other))
    if word == "::":
        return other
    if word.endswith(":"):
        owner, other = other, owner
    result = walker.facts.operator(owner, word, sign or node, other)
    return added(owner, other) if word == "+" else result


def typed_member(walker: Walker, node: Node) -> Expression | None:
    """`a.b[T]` without arguments."""
    called, stated = node.children[0], values.types_in(walker, node.children[-1])
    word = walker.field_text(called, "field") or walker.text(called)
    if word == "classOf":
        return class_literal(next(iter(stated), None))
    value = walker.visit(called)
    return (
        Typed(stated[0]) if word in ("asInstanceOf", "implicitly", "summon") and stated else value
    )


def lambda_(walker: Walker, node: Node) -> Expression | None:
    """Also the argument after a colon, which is a lambda only if it has an arrow."""
    children = node.children
    arrow = next((n for n, each in enumerate(children) if each.type in ("=>", "?=>")), None)
    if arrow is None:
        return values.last_value(walker, node)
    with walker.scopes.enter(new_function(walker, node)) as defined:
        for each in children[:arrow]:
            if each.type in ("identifier", "wildcard"):
                walker.scopes.add_parameter(
                    Parameter(walker.text(each)), walker.field(node, "type")
                )
            for binding in parts(each) if each.type == "bindings" else ():
                word = walker.field_text(binding, "name")
                walker.scopes.add_parameter(Parameter(word), walker.field(binding, "type"))
        results = walker.visit_all(each for each in children[arrow:] if each.is_named)
        walker.facts.add_return(results[-1] if results else None)
    return defined


def interpolated(walker: Walker, node: Node) -> Expression:
    """The grammar has no nodes for the plain text between the interpolations."""
    string = node.children[-1]
    source, offset = string.text or b"", string.start_byte
    quotes = 3 if source.startswith(b'"""') else 1
    pieces: list[Expression | None] = []
    position = quotes
    for code in (each for each in string.named_children if each.type == "interpolation"):
        pieces += (
            _text(source[position : code.start_byte - offset]),
            values.last_value(walker, code),
        )
        position = code.end_byte - offset
    return joined([*pieces, _text(source[position:-quotes])])


def _text(content: bytes) -> Expression:
    return literal(values.unescape(content.decode(errors="replace")))


def function_type(walker: Walker, node: Node) -> Signature:
    given = values.types_in(walker, walker.child(node, "parameter_types"))
    return Signature(tuple(given), walker.field(node, "return_type"))


def repeated_type(walker: Walker, node: Node) -> Expression:
    return array_of(walker.field(node, "type"))
