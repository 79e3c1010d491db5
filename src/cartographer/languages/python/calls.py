"""Python's calls, among them the built-in functions that stand for syntax."""

from tree_sitter import Node

from cartographer.languages.lowering.calls import invoke, is_bound
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import line, parts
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
from cartographer.records.facts import ImportFact

_DELEGATING = {
    "len": "__len__",
    "str": "__str__",
    "repr": "__repr__",
    "hash": "__hash__",
    "bool": "__bool__",
    "abs": "__abs__",
    "iter": "__iter__",
    "aiter": "__aiter__",
    "anext": "__anext__",
    "next": "__next__",
}
_INSPECTING = ("callable", "hasattr", "id", "isinstance", "issubclass")
_SYNTAX = frozenset({"super", "type", "getattr", "setattr", *_INSPECTING, *_DELEGATING})
# Each of these iterates over the argument at a position.
_ITERATING = {
    **dict.fromkeys(("list", "tuple", "set", "frozenset", "deque", "sorted", "enumerate"), 0),
    **dict.fromkeys(("zip", "sum", "any", "all", "min", "max"), 0),
    **dict.fromkeys(("map", "filter"), 1),
}
_ITERATING_METHODS = ("join", "extend")
_TYPING = frozenset({"cast", "TypeVar"})
_SPECIAL = _SYNTAX | _TYPING | {*_ITERATING, *_ITERATING_METHODS, "import_module"}
# How far a computed name is traced back. The limit also ends a cycle such as `a = a + b`.
_MOST_STEPS = 6


def call(walker: Walker, node: Node) -> Expression | None:
    children = node.children
    callee, listed = walker.reference(children[0]), children[-1]
    # A generator that is the only argument needs no brackets of its own.
    arguments = parts(listed) if listed.type == "argument_list" else [listed]
    name = callee.name if type(callee) is Name or type(callee) is Attribute else ""
    if name not in _SPECIAL:
        return invoke(walker, callee, arguments, listed)
    if type(callee) is Name and name in _SYNTAX and not is_bound(walker, name):
        return _built_in(walker, name, arguments, node)
    if name in _TYPING and arguments and _is_from_typing(walker, callee):
        return _typing(walker, name, arguments)
    result = invoke(walker, callee, arguments, listed)
    if name in (_ITERATING if type(callee) is Name else _ITERATING_METHODS):
        _iterate(walker, result, _ITERATING.get(name, 0), listed)
    elif name == "import_module":
        return _imported(walker, result, node) or result
    return result


def _iterate(walker: Walker, result: Result, position: int, node: Node) -> None:
    site = walker.facts.site(result)
    # Unlike `", ".join(items)`, `os.path.join(a, b)` does not iterate.
    is_other_method = type(site.callee) is Attribute and len(site.arguments) != 1
    if position < len(site.arguments) and not is_other_method:
        iterable = site.arguments[position]
        iterator = walker.facts.operator(iterable, "__iter__", node)
        if type(site.callee) is Name:
            site.arguments[position] = either(iterable, iterator)


def _imported(walker: Walker, result: Result, node: Node) -> Expression | None:
    """`importlib.import_module` with a literal name, which is an import like any other."""
    site = walker.facts.site(result)
    module, package = [*site.arguments, (site.keywords or {}).get("package"), None][:2]
    if type(module) is not Text:
        return None
    name = module.text
    if name.startswith(".") and type(package) is Text and not name.startswith(".."):
        name = package.text + name
    elif name.startswith(".") and last_name(package) not in ("__package__", "__name__"):
        return None
    return walker.facts.add_import(ImportFact(name, "", line(node)))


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
        if name == "str":
            return Join((Text(""), subject))
        return either(result, second) if name == "next" else result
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
