"""Dart's expressions. The grammar gives an operand's members and calls as its later siblings."""

from collections.abc import Iterable, Sequence
from functools import reduce

from tree_sitter import Node

from cartographer.languages.dart.types import stated, types_among
from cartographer.languages.lowering import calls, values
from cartographer.languages.lowering.assignment import appended, assign
from cartographer.languages.lowering.builder import joined, literal
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.nominal.expressions import added
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    Await,
    Expression,
    Part,
    Result,
    Tuple,
    Typed,
    either,
)

_MEMBERS = (
    "unconditional_assignable_selector",
    "conditional_assignable_selector",
    "cascade_selector",
)
_SUFFIXES = frozenset({"selector", "cascade_section", "argument_part", *_MEMBERS})


def operands(nodes: Iterable[Node]) -> list[list[Node]]:
    """Each expression among some siblings, as its first node and the suffixes of that."""
    found: list[list[Node]] = []
    for node in nodes:
        if not node.is_named or node.is_extra:
            continue
        kind = node.type
        if found and kind in _SUFFIXES:
            found[-1].append(node)
        elif not kind.endswith("_operator"):
            found.append([node])
    return found


def each_value(walker: Walker, nodes: Iterable[Node]) -> list[Expression | None]:
    return [value_of(walker, operand) for operand in operands(nodes)]


def last_of(walker: Walker, nodes: Iterable[Node]) -> Expression | None:
    value = None
    for operand in operands(nodes):
        value = value_of(walker, operand)
    return value


def last_value(walker: Walker, node: Node) -> Expression | None:
    return last_of(walker, node.children)


def after(node: Node, mark: str) -> list[Node]:
    """The children that follow a token, up to the next comma."""
    kinds = [*(child.type for child in node.children), ","]
    start = kinds.index(mark) + 1 if mark in kinds else len(kinds) - 1
    return node.children[start : kinds.index(",", start)]


def value_of(walker: Walker, operand: Sequence[Node]) -> Expression | None:
    if len(operand) == 1:
        return walker.visit(operand[0])
    head, steps = operand[0], _steps(operand[1:])
    is_called = bool(steps) and steps[0].type == "argument_part"
    return _apply(walker, walker.reference(head) if is_called else walker.visit(head), steps)


def _steps(suffixes: Iterable[Node]) -> list[Node]:
    return [
        step for each in suffixes for step in (parts(each) if each.type == "selector" else [each])
    ]


def _apply(walker: Walker, value: Expression | None, steps: Sequence[Node]) -> Expression | None:
    for position, step in enumerate(steps):
        if step.type == "argument_part":
            value = call(walker, value, step)
        elif step.type == "type_arguments":
            value = Applied(value, tuple(types_among(walker, step.children)))
        elif step.type == "cascade_section":
            _cascade(walker, value, step)
        elif index := first(step, "index_selector"):
            value = walker.facts.operator(value, "[]", step, last_value(walker, index))
        elif step.type in _MEMBERS:
            is_called = any(each.type == "argument_part" for each in steps[position + 1 :][:1])
            value = _member(walker, value, step.children[-1], is_called=is_called)
    return value


def _member(
    walker: Walker, owner: Expression | None, named: Node, *, is_called: bool
) -> Expression | None:
    word = walker.text(named)
    if word == "new" or (word == "call" and is_called):
        return owner
    if word[:1] == "$" and word[1:].isdecimal() and len(word) == 2:
        return owner and Part(owner, max(int(word[1:]) - 1, 0))
    member = Attribute(owner, word)
    if not is_called:
        walker.facts.mention(member, named)
    return member


def call(walker: Walker, callee: Expression | None, holder: Node) -> Result:
    """`holder` has the arguments, and any type arguments, among its children."""
    listed = first(holder, "arguments")
    result = calls.invoke(walker, callee, parts(listed), listed or holder)
    if types := first(holder, "type_arguments"):
        walker.facts.site(result).type_arguments = types_among(walker, types.children)
    return result


def _cascade(walker: Walker, owner: Expression | None, node: Node) -> None:
    sign = next((each.type for each in node.children if each.type.endswith("=")), "")
    given = after(node, sign)
    steps = _steps(each for each in parts(node) if each not in given)
    if sign and steps:
        value = last_of(walker, given)
        _store(walker, _apply(walker, owner, steps[:-1]), steps[-1], value)
    else:
        _apply(walker, owner, steps)


def _store(walker: Walker, owner: Expression | None, step: Node, value: Expression | None) -> None:
    if index := first(step, "index_selector"):
        walker.facts.operator(owner, "[]=", step, last_value(walker, index), value)
    elif step.children:
        word = walker.text(step.children[-1])
        walker.facts.mention(Attribute(owner, word), step, assigned=True)
        walker.facts.store(owner, word, value)


def assignment(walker: Walker, node: Node) -> Expression | None:
    target, sign, *given = [each for each in node.children if not each.is_extra]
    value, place = last_of(walker, given), parts(target) or [target]
    if len(place) > 1:
        _store(walker, last_of(walker, place[:-1]), _steps(place[-1:])[-1], value)
    else:
        if sign.type == "+=":
            value = appended(walker, place[0], value)
        assign(walker, place[0], value)
    return value


def creation(walker: Walker, node: Node) -> Result:
    """`new A.named()`, `const A()` or `A<T>.named()`."""
    made, named = stated(walker, node), first(node, "identifier")
    return call(walker, Attribute(made, walker.text(named)) if named else made, node)


def alternatives(walker: Walker, node: Node) -> Expression | None:
    """`a ?? b`."""
    return either(*each_value(walker, node.children))


def sum_(walker: Walker, node: Node) -> Expression | None:
    listed = each_value(walker, node.children)
    return reduce(added, listed) if listed else None


def no_value(walker: Walker, node: Node) -> None:
    each_value(walker, node.children)


def awaited(walker: Walker, node: Node) -> Await | None:
    value = last_value(walker, node)
    return value and Await(value)


def cast(walker: Walker, node: Node) -> Typed:
    value = last_of(walker, node.children[:-1])
    return Typed(stated(walker, node.children[-1]), value)


def string(walker: Walker, node: Node) -> Expression:
    """One string or several adjacent ones. The grammar has no nodes for their plain text."""
    source, offset = node.text or b"", node.start_byte
    pieces: list[Expression | None] = []
    opening, position = "", 0
    for child in node.children:
        is_closing = bool(opening) and child.type == opening.removeprefix("r")
        if opening and (is_closing or child.type == "template_substitution"):
            content = source[position : child.start_byte - offset].decode(errors="replace")
            pieces.append(literal(content if opening[0] == "r" else values.unescape(content)))
            pieces += [] if is_closing else [last_value(walker, child)]
            opening = "" if is_closing else opening
        elif not opening and not child.is_named:
            opening = child.type
        else:
            continue
        position = child.end_byte - offset
    return joined(pieces)


def list_(walker: Walker, node: Node) -> Expression:
    return values.collection("List", each_value(walker, _elements(node)))


def set_or_map(walker: Walker, node: Node) -> Expression:
    entries = [each for each in node.children if each.type == "pair"]
    others = each_value(walker, [each for each in _elements(node) if each.type != "pair"])
    if others and not entries:
        return values.collection("Set", others)
    pairs = [each_value(walker, each.children) or [None] for each in entries]
    return values.collection("Map", [each[-1] for each in pairs], [each[0] for each in pairs])


def _elements(node: Node) -> list[Node]:
    return [each for each in node.children if each.type not in ("type_arguments", "const_builtin")]


def record(walker: Walker, node: Node) -> Tuple:
    return Tuple(tuple(each_value(walker, _elements(node))))


def spread(walker: Walker, node: Node) -> Part | None:
    return values.element_of(last_value(walker, node))
