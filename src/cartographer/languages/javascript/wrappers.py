"""Calls that hand back the function they are given in another form, as `memo` does."""

from tree_sitter import Node

from cartographer.languages.javascript.functions import FUNCTIONS, unwrapped
from cartographer.languages.javascript.state import ScriptWalker, Wrapped
from cartographer.languages.syntax import parts
from cartographer.records.expressions import Expression, Imported, Name, Result, Scalar, Typed
from cartographer.records.facts import Function, ImportFact, Namespace, Site

# These take a function or an object, but give back a handle or a module.
_NO_WRAPPERS = frozenset(
    {
        *("setTimeout", "setInterval", "setImmediate", "createServer", "render"),
        *("requestAnimationFrame", "requestIdleCallback", "require"),
    }
)
# What may stand before the function. A name there is more likely the data that it works on.
_SETTINGS = frozenset({"number", "string", "object", *FUNCTIONS})


def wrapped_by(walker: ScriptWalker, node: Node) -> tuple[int, Node] | None:
    """The position and the node of the argument that a call may hand back.

    Inside a function, a call mostly computes a value with what it is given. The exceptions are
    named by the frameworks' rules.
    """
    if node.type != "call_expression" or walker.scopes.enclosing(Function):
        return None
    owner, _, name = walker.text(node.children[0]).rpartition(".")
    source = _import_behind(walker, owner)
    # A package under its own name only qualifies a function that could be imported by itself.
    is_bare = name.isidentifier() and (not owner or (source and source.module == owner.lower()))
    is_from_module = source and not source.member and type(walker.scopes.current) is Namespace
    if not (is_bare or is_from_module) or name in _NO_WRAPPERS:
        return None
    arguments = list(map(unwrapped, parts(node.children[-1])))
    # A name and then an object declare something, such as a table. A function only adds to it.
    if not arguments or [each.type for each in arguments[:2]] == ["string", "object"]:
        return None
    if _ends_with_its_subject(arguments) and (is_bare or arguments[0].type != "string"):
        return len(arguments) - 1, arguments[-1]
    body = walker.child(arguments[0], "body")
    # A function that only makes another is a factory, which the call runs and does not return.
    is_factory = body is not None and unwrapped(body).type in FUNCTIONS
    return (0, arguments[0]) if is_bare and not is_factory else None


def unwrap(
    walker: ScriptWalker, value: Expression | None, positions: list[int], variable: str
) -> Expression | None:
    """The function inside nested calls, given its position among the arguments of each."""
    sites = []
    for position in positions:
        value = _without_casts(value)
        if type(value) is not Result or position >= len(walker.facts.site(value).arguments):
            return None
        sites.append(walker.facts.site(value))
        value = sites[-1].arguments[position]
    value = _without_casts(value)
    if (function := walker.definition(value)) and walker.scopes.enclosing(Function) is None:
        walker.wrapped.append(Wrapped(variable, function, sites, not any(positions)))
    return value


def settle_wrappers(walker: ScriptWalker) -> None:
    """Once the exports are known, judge each wrapper by how its result is used."""
    sites = walker.facts.built.sites if walker.wrapped else ()
    called = {site.callee.name for site in sites if type(site.callee) is Name}
    for wrapped in walker.wrapped:
        if wrapped.function.public or wrapped.variable in called:
            # Its callers run the function, so the file's top level does not.
            for site in wrapped.sites:
                site.kind = "decorator"
                if not wrapped.is_first_argument and _only_curries(walker, site):
                    site.callee, site.arguments = None, []
        elif not wrapped.is_first_argument:
            wrapped.function.name = ""


def _import_behind(walker: ScriptWalker, name: str) -> ImportFact | None:
    value = next(iter(walker.values_behind(Name(name, walker.scopes.index))), None)
    return walker.facts.built.imports[value.index] if type(value) is Imported else None


def _only_curries(walker: ScriptWalker, site: Site) -> bool:
    """A wrapper that takes an arity or a test first would only mix its many users' values."""
    if len(site.arguments) < 2:
        return False
    setting = site.arguments[0]
    return type(setting) is Scalar or type(walker.definition(setting)) is Function


def _ends_with_its_subject(arguments: list[Node]) -> bool:
    """Whether the last argument is a function, and those before it only say how to wrap it."""
    *settings, last = arguments
    if not settings or last.type not in FUNCTIONS:
        return False
    # Of two functions, the shorter is a test, a key or a comparison.
    return all(
        each.type in _SETTINGS and (each.type not in FUNCTIONS or _size(each) < _size(last))
        for each in settings
    )


def _without_casts(value: Expression | None) -> Expression | None:
    while type(value) is Typed:
        value = value.of
    return value


def _size(node: Node) -> int:
    return node.end_byte - node.start_byte
