"""Calls of functions, methods and constructors."""

from tree_sitter import Node

from cartographer.languages.lowering import calls
from cartographer.languages.lowering.values import element_of
from cartographer.languages.php.names import NAMES, class_at, named
from cartographer.languages.php.walker import PhpWalker
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import Attribute, ClassOf, Expression, Result, either
from cartographer.records.facts import SiteKind
from cartographer.records.keys import method_key

_KEEP_ELEMENTS = frozenset(
    {"array_values", "array_merge", "array_reverse", "array_slice", "array_unique"}
    | {"array_replace", "iterator_to_array"}
)
_PICK_ELEMENT = frozenset({"array_pop", "array_shift", "reset", "end", "current"})
_CALLERS = frozenset({"call_user_func", "call_user_func_array"})


def function_call(walker: PhpWalker, node: Node) -> Expression | None:
    function, listed = walker.child(node, "function"), walker.child(node, "arguments")
    if function is None or function.type not in NAMES:
        return invoke(walker, walker.visit(function), listed, node)
    name = walker.text(function)
    result = invoke(walker, named(walker, method_key(name), node), listed, node)
    if type(result) is not Result:
        return result
    site = walker.facts.site(result)
    arguments = [*site.arguments, *filter(None, [element_of(site.rest)])]
    if not arguments:
        return result
    name = name.removeprefix("\\")
    if name in _CALLERS:
        site.callee, site.arguments = arguments[0], site.arguments[1:]
    elif name in _KEEP_ELEMENTS:
        return either(*arguments)
    elif name in _PICK_ELEMENT:
        return element_of(arguments[0])
    elif name == "get_class":
        return ClassOf(arguments[0])
    return result


def method_call(walker: PhpWalker, node: Node) -> Expression | None:
    owner = walker.field(node, "object") or class_at(walker, walker.child(node, "scope"))
    name, listed = walker.child(node, "name"), walker.child(node, "arguments")
    if name is None or name.type != "name":
        walker.visit(name)
        return invoke(walker, None, listed, node)
    return invoke(walker, Attribute(owner, method_key(walker.text(name))), listed, name)


def creation(walker: PhpWalker, node: Node) -> Expression | None:
    made = next(iter(parts(node)), None)
    holder = made if made is not None and made.type == "anonymous_class" else node
    return invoke(walker, class_at(walker, made), first(holder, "arguments"), node, "new")


def invoke(
    walker: PhpWalker,
    callee: Expression | None,
    listed: Node | None,
    node: Node,
    kind: SiteKind = "call",
) -> Expression | None:
    """A call's result, or the callee itself for `name(...)`."""
    arguments = parts(listed)
    if arguments and arguments[0].type == "variadic_placeholder":
        return callee
    return calls.invoke(walker, callee, arguments, node, kind)
