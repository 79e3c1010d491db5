"""Python's calls, among them the built-in functions that stand for syntax."""

from tree_sitter import Node

from cartographer.languages.lowering.calls import invoke, is_bound
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import parts
from cartographer.records.expressions import (
    Attribute,
    ClassOf,
    Expression,
    Join,
    Matching,
    Name,
    Result,
    Text,
    Typed,
    TypeParameter,
    either,
    last_name,
)

_DELEGATING = {
    "len": "__len__",
    "str": "__str__",
    "repr": "__repr__",
    "hash": "__hash__",
    "bool": "__bool__",
    "iter": "__iter__",
    "next": "__next__",
}
_INSPECTING = ("callable", "hasattr", "id", "isinstance", "issubclass")
_SYNTAX = frozenset({"super", "type", "getattr", "setattr", *_INSPECTING, *_DELEGATING})
_ITERATING = frozenset({"list", "tuple", "set", "sorted", "enumerate"})
_TYPING = frozenset({"cast", "TypeVar"})
# How far a computed name is followed back. A variable may be defined by itself.
_MOST_STEPS = 6


def call(walker: Walker, node: Node) -> Expression | None:
    children = node.children
    callee, listed = walker.reference(children[0]), children[-1]
    # A generator that is the only argument needs no brackets of its own.
    arguments = parts(listed) if listed.type == "argument_list" else [listed]
    name = last_name(callee)
    if type(callee) is Name and name in _SYNTAX and not is_bound(walker, name):
        return _built_in(walker, name, arguments, node)
    if name in _TYPING and arguments and _is_from_typing(walker, callee):
        return _typing(walker, name, arguments)
    result = invoke(walker, callee, arguments, listed)
    if type(callee) is Name and name in _ITERATING:
        _iterate_first_argument(walker, result, listed)
    return result


def _iterate_first_argument(walker: Walker, result: Result, node: Node) -> None:
    if values := walker.facts.site(result).arguments:
        values[0] = either(values[0], walker.facts.operator(values[0], "__iter__", node))


def _is_from_typing(walker: Walker, callee: Expression | None) -> bool:
    if type(callee) is Attribute:
        return last_name(callee.of) in ("t", "typing", "te", "typing_extensions")
    return any(
        fact.member == last_name(callee) and fact.module.startswith("typing")
        for fact in walker.facts.built.imports
    )


def _typing(walker: Walker, name: str, arguments: list[Node]) -> Expression:
    if name == "cast":
        return Typed(walker.type_of(arguments[0]), either(*walker.visit_all(arguments[1:])))
    bounds = [walker.child(argument, "value") or argument for argument in arguments[1:]]
    bound = either(*[walker.type_of(node) for node in bounds])
    return TypeParameter(walker.text(arguments[0]).strip("\"'"), bound)


def _built_in(walker: Walker, name: str, arguments: list[Node], node: Node) -> Expression | None:
    if name == "super":
        return walker.scopes.super()
    subject, second, third = [*walker.visit_all(arguments), None, None, None][:3]
    if name in _DELEGATING:
        result = walker.facts.operator(subject, _DELEGATING[name], node)
        return Join((Text(""), subject)) if name == "str" else result
    if name == "type" and len(arguments) == 1:
        return ClassOf(subject)
    if name == "setattr" and type(second) is Text:
        walker.facts.store(subject, second.text, third)
    if name == "getattr" and subject is not None:
        return either(_looked_up(walker, subject, second, node), third)
    return None


def _looked_up(
    walker: Walker, subject: Expression, name: Expression | None, node: Node
) -> Expression | None:
    """`getattr` with a literal name, or with a computed one that has a literal start."""
    if type(name) is Text:
        member = Attribute(subject, name.text)
        walker.facts.mention(member, node)
        return member
    prefix = _literal_start(walker, name)
    return Matching(subject, prefix) if prefix else None


def _literal_start(walker: Walker, value: Expression | None) -> str:
    """The fixed start of a string that is joined, formatted or changed by its own methods."""
    for _ in range(_MOST_STEPS):
        if type(value) is Join:
            value = value.parts[0]
        elif type(value) is Result:
            callee = walker.facts.site(value).callee
            value = callee.of if type(callee) is Attribute else None
        elif type(value) is Name and (variable := walker.scopes.local(value.name)):
            value = next(iter(variable.values), None)
    return value.text.partition("{")[0].partition("%")[0] if type(value) is Text else ""
