"""Wrappers: calls that take a function and return one that runs it, as `memo(() => …)` does."""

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
# What a wrapper may take before the function. A variable there, as in `map(items, f)`, is data.
_OPTIONS = frozenset({"number", "string", "object", *FUNCTIONS})


def wrapped_by(walker: ScriptWalker, node: Node) -> tuple[int, Node] | None:
    """The position and the node of the argument that a call may hand back.

    Inside a function, a call mostly computes a value with what it is given. The exceptions are
    named by the frameworks' rules.
    """
    if node.type != "call_expression" or walker.scopes.enclosing(Function):
        return None
    owner, _, name = walker.text(node.children[0]).rpartition(".")
    source = _import_named(walker, owner)
    # If `Lib` is the whole package "lib", then `Lib.wrap(f)` is the same as `wrap(f)`.
    is_bare = name.isidentifier() and (not owner or (source and source.module == owner.lower()))
    is_from_module = source and not source.member and type(walker.scopes.current) is Namespace
    if not (is_bare or is_from_module) or name in _NO_WRAPPERS:
        return None
    arguments = list(map(unwrapped, parts(node.children[-1])))
    # A call such as `table("users", { … }, f)` declares something, and wraps nothing.
    if not arguments or [each.type for each in arguments[:2]] == ["string", "object"]:
        return None
    if _wraps_last_argument(arguments) and (is_bare or arguments[0].type != "string"):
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


def confirm_wrappers(walker: ScriptWalker) -> None:
    """Once the exports are known, confirm each wrapper whose result is exported or called."""
    sites = walker.facts.built.sites if walker.wrapped else ()
    called = {site.callee.name for site in sites if type(site.callee) is Name}
    for wrapped in walker.wrapped:
        if wrapped.function.public or wrapped.variable in called:
            # Its callers run the function, so the file's top level does not.
            for site in wrapped.sites:
                site.kind = "decorator"
                if not wrapped.is_first_argument and _is_currying(walker, site):
                    site.callee, site.arguments = None, []
        elif not wrapped.is_first_argument:
            wrapped.function.name = ""


def _import_named(walker: ScriptWalker, name: str) -> ImportFact | None:
    value = next(iter(walker.values_held_by(Name(name, walker.scopes.index))), None)
    return walker.facts.built.imports[value.index] if type(value) is Imported else None


def _is_currying(walker: ScriptWalker, site: Site) -> bool:
    """Whether it is like `dual(2, f)`, which takes an arity or a test and then the function.

    Such a call is dropped, since linking it would mix the arguments of all the wrapped functions.
    """
    if len(site.arguments) < 2:
        return False
    setting = site.arguments[0]
    return type(setting) is Scalar or type(walker.definition(setting)) is Function


def _wraps_last_argument(arguments: list[Node]) -> bool:
    """Whether the last argument is a function, and those before it only say how to wrap it."""
    *settings, last = arguments
    if not settings or last.type not in FUNCTIONS:
        return False
    # Of two functions the longer is wrapped. The shorter is a test or a comparison.
    return all(
        each.type in _OPTIONS and (each.type not in FUNCTIONS or _size(each) < _size(last))
        for each in settings
    )


def _without_casts(value: Expression | None) -> Expression | None:
    while type(value) is Typed:
        value = value.of
    return value


def _size(node: Node) -> int:
    return node.end_byte - node.start_byte
