"""Calls that hand back the function they are given in another form, as `memo` does."""

from typing import NamedTuple

from tree_sitter import Node

from cartographer.languages.javascript.functions import FUNCTIONS, Functions, unwrapped
from cartographer.languages.syntax import parts
from cartographer.records.expressions import Expression, Imported, Name, Result, Typed
from cartographer.records.facts import Class, Function, Namespace, Site

# Inside a function, a call that is given a function mostly computes a value with it. These do not.
_LOCAL_WRAPPERS = frozenset({"useCallback", "useEvent", "useEffectEvent", "debounce", "throttle"})
# These give back a handle or a module.
_NO_WRAPPERS = frozenset(
    {
        *("setTimeout", "setInterval", "setImmediate", "createServer", "render"),
        *("requestAnimationFrame", "requestIdleCallback", "require"),
    }
)
# What may stand before the function. A name there is more likely the data that it works on.
_SETTINGS = frozenset({"number", "string", "object", *FUNCTIONS})


class _Wrapped(NamedTuple):
    variable: str
    function: Class | Function
    sites: list[Site]
    is_first: bool  # Among the arguments.


class Wrappers(Functions):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._wrapped: list[_Wrapped] = []

    def wrapped_by(self, node: Node) -> tuple[int, Node] | None:
        """The argument that a call may hand back, after its position."""
        if node.type != "call_expression":
            return None
        callee = self.text(node.children[0]).removeprefix("React.")
        if is_bare := callee.isidentifier():
            may_wrap = callee in _LOCAL_WRAPPERS or self.enclosing(Function) is None
        else:
            is_at_top = type(self.scopes[self.scope]) is Namespace
            may_wrap = is_at_top and self._is_module(callee.rpartition(".")[0])
        if not may_wrap or callee in _NO_WRAPPERS:
            return None
        arguments = list(map(unwrapped, parts(node.children[-1])))
        if not arguments:
            return None
        if _ends_with_its_subject(arguments) and (is_bare or arguments[0].type != "string"):
            return len(arguments) - 1, arguments[-1]
        body = arguments[0].child_by_field_name("body")
        # A function that only makes another is a factory, which the call runs and does not return.
        is_factory = body is not None and unwrapped(body).type in FUNCTIONS
        return (0, arguments[0]) if is_bare and not is_factory else None

    def _is_module(self, name: str) -> bool:
        variable = self.variable_of(Name(name, self.scope))
        value = variable.values[0] if variable and variable.values else None
        return type(value) is Imported and not self.facts.imports[value.index].member

    def unwrap(
        self, value: Expression | None, positions: list[int], variable: str
    ) -> Expression | None:
        """The function inside nested calls, given its position among the arguments of each."""
        sites = []
        for position in positions:
            while type(value) is Typed:
                value = value.of
            if type(value) is not Result or position >= len(self.site(value).arguments):
                return None
            sites.append(self.site(value))
            value = sites[-1].arguments[position]
        while type(value) is Typed:
            value = value.of
        if (function := self.definition(value)) and self.enclosing(Function) is None:
            self._wrapped.append(_Wrapped(variable, function, sites, not any(positions)))
        return value

    def settle_wrappers(self) -> None:
        """Once the exports are known, judge each wrapper by how its result is used."""
        sites = self.facts.sites if self._wrapped else ()
        called = {site.callee.name for site in sites if type(site.callee) is Name}
        for wrapped in self._wrapped:
            if wrapped.function.public or wrapped.variable in called:
                # Its callers run the function, so the file's top level does not.
                for site in wrapped.sites:
                    site.kind = "decorator"
                    if not wrapped.is_first and self._only_curries(site):
                        site.callee, site.arguments = None, []
            elif not wrapped.is_first:
                wrapped.function.name = ""

    def _only_curries(self, site: Site) -> bool:
        """A wrapper that takes an arity or a test first would only mix its many users' values."""
        setting = site.arguments[0]
        is_plain = setting is None or type(self.definition(setting)) is Function
        return is_plain and len(site.arguments) > 1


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


def _size(node: Node) -> int:
    return node.end_byte - node.start_byte
