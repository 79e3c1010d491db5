"""Calls, among them `require`, JSX tags and the built-in functions that stand for syntax."""

import re
from collections.abc import Callable

from tree_sitter import Node

from cartographer.languages.javascript import objects
from cartographer.languages.javascript.functions import bind_this, new_class
from cartographer.languages.javascript.keys import (
    COMPUTED_CALL,
    CONSTRUCTOR,
    DEFAULT,
    REQUEST_ATTRIBUTES,
    REQUESTING_ELEMENTS,
)
from cartographer.languages.javascript.members import entry, subscript_of
from cartographer.languages.javascript.modules import import_from
from cartographer.languages.javascript.state import ScriptWalker
from cartographer.languages.lowering import values
from cartographer.languages.lowering.calls import BuiltIn, invoke
from cartographer.languages.lowering.grammar import by_word
from cartographer.languages.syntax import parts
from cartographer.records.expressions import (
    Attribute,
    Await,
    Container,
    Expression,
    Join,
    Name,
    Result,
    Text,
    Tuple,
    either,
)
from cartographer.records.facts import SiteKind
from cartographer.records.keys import ANY_KEY, RANGE_KEY

# By convention, these copy the members of their other arguments to the first.
_MIXERS = frozenset({"mixin", "merge", "extend"})
_PREFIXED = ("await_expression", "unary_expression")
_MOST_NODES_IN_BUILT_IN = 4
_EVENT = re.compile(r"on[A-Z]")


def call(walker: ScriptWalker, node: Node, function: Node | None = None) -> Expression | None:
    children = node.children
    function, listed = function or children[0], children[-1]
    kind = function.type
    if kind in _PREFIXED and (operand := function.named_children[-1:]):
        # The grammar reads `await load<T>()` as a call of `await load`.
        result = call(walker, node, operand[0])
        return Await(result) if result and kind == "await_expression" else None
    if listed.type == "template_string":
        return _tagged_template(walker, function, listed)
    arguments = parts(listed)
    # The text of a long chain of calls would be copied once for each of its links.
    is_short = arguments and function.descendant_count <= _MOST_NODES_IN_BUILT_IN
    if is_short and (built_in := _BUILT_INS.get(walker.text(function))):
        return built_in(walker, arguments, node)
    if kind == "subscript_expression":
        return _computed_call(walker, function, arguments, node)
    callee = walker.reference(function)
    name = callee.name if type(callee) is Attribute or type(callee) is Name else ""
    if kind == "super":
        callee = Attribute(callee, CONSTRUCTOR)
    elif name in _METHODS and type(callee) is Attribute and arguments:
        return _METHODS[name](walker, callee, arguments, node)
    result = _record(walker, callee, arguments, node)
    if name in _MIXERS:
        objects.mix(walker, *walker.facts.site(result).arguments)
    return result


def new(walker: ScriptWalker, node: Node) -> Result:
    callee = walker.reference(walker.child(node, "constructor"))
    return _record(walker, callee, parts(walker.child(node, "arguments")), node, "new")


def _record(
    walker: ScriptWalker,
    callee: Expression | None,
    arguments: list[Node],
    node: Node,
    kind: SiteKind = "call",
) -> Result:
    # In a chain of calls, each is on the line of its own arguments.
    children = node.children
    result = invoke(walker, callee, arguments, children[-1], kind)
    if len(children) > 2 and (types := walker.child(node, "type_arguments")):
        walker.facts.site(result).type_arguments = values.types_in(walker, types)
    return result


def _computed_call(
    walker: ScriptWalker, function: Node, arguments: list[Node], node: Node
) -> Expression | None:
    """`app[verb](path)` is also an operator whose first argument is the key, for rules to read."""
    of, index = walker.field(function, "object"), walker.child(function, "index")
    callee = subscript_of(walker, of, index)
    if type(callee) is Attribute and callee.name in _METHODS and arguments:
        return _METHODS[callee.name](walker, callee, arguments, node)
    result = _record(walker, callee, arguments, node)
    if "(" not in walker.text(index):
        given = walker.facts.site(result).arguments
        walker.facts.operator(of, COMPUTED_CALL, node, walker.visit(index), *given)
    return result


def _tagged_template(walker: ScriptWalker, tag: Node, template: Node) -> Result:
    """The tag is given the whole text, and then each value that is put into it."""
    callee, whole = walker.reference(tag), walker.visit(template)
    pieces = whole.parts if type(whole) is Join else ()
    substitutions = [piece for piece in pieces if type(piece) is not Text]
    return walker.facts.call(callee, [whole, *substitutions], template)


# Built-in functions


def _require(walker: ScriptWalker, arguments: list[Node], node: Node) -> Expression | None:
    is_fixed = type(walker.visit_all(arguments)[0]) is Text
    return import_from(walker, arguments[0], DEFAULT) if is_fixed else None


def _import(walker: ScriptWalker, arguments: list[Node], node: Node) -> Expression | None:
    is_fixed = type(walker.visit_all(arguments)[0]) is Text
    return Container("Promise", (import_from(walker, arguments[0], ""),)) if is_fixed else None


def _values(walker: ScriptWalker, arguments: list[Node], node: Node) -> Container:
    return Container("Array", (entry(walker, walker.visit(arguments[0]), ANY_KEY),))


def _entries(walker: ScriptWalker, arguments: list[Node], node: Node) -> Container:
    whole = walker.visit(arguments[0])
    pair = Tuple((Attribute(whole, RANGE_KEY), entry(walker, whole, ANY_KEY)))
    return Container("Array", (pair,))


def _keys(walker: ScriptWalker, arguments: list[Node], node: Node) -> Container:
    return Container("Array", (Attribute(walker.visit(arguments[0]), RANGE_KEY),))


_BUILT_INS: dict[str, BuiltIn] = by_word(
    {
        "require": _require,
        "import": _import,
        "Object.keys": _keys,
        "Object.values": _values,
        "Object.entries": _entries,
        "Object.create": objects.create,
        "Object.assign": objects.assign,
        "Object.freeze": objects.freeze,
        "Object.defineProperty Object.defineProperties": objects.define_properties,
        "Object.setPrototypeOf setPrototypeOf": objects.set_prototype,
        "util.inherits inherits": objects.inherits,
    }
)


# Methods that mean the same on any object


def _bind(
    walker: ScriptWalker, callee: Attribute, arguments: list[Node], node: Node
) -> Expression | None:
    # The object may have a method of this name, so that call is recorded too.
    written = walker.facts.site(_record(walker, callee, arguments, node, "operator"))
    this = next(iter(written.arguments), None)
    if type(callee.of) is Name:
        walker.methods_by_name.append((callee.of, this))
    else:
        bind_this(walker, callee.of, this)
    return callee.of


def _call_or_apply(
    walker: ScriptWalker, callee: Attribute, arguments: list[Node], node: Node
) -> Result:
    written = walker.facts.site(_record(walker, callee, arguments, node, "operator"))
    this, *rest = written.arguments or [None]
    result = walker.facts.call(callee.of, rest if callee.name == "call" else [], node.children[-1])
    site = walker.facts.site(result)
    site.spread, site.keywords = callee.name == "apply", {"this": this} if this else None
    return result


def _catch(walker: ScriptWalker, callee: Attribute, arguments: list[Node], node: Node) -> Result:
    with walker.scopes.region("failure"):
        return _record(walker, callee, arguments, node)


def _unsubscribe(
    walker: ScriptWalker, callee: Attribute, arguments: list[Node], node: Node
) -> Result:
    """The listener that is being removed is not run, so it is left out of the arguments."""
    walker.visit_all(arguments)
    return _record(walker, callee, [], node)


_Method = Callable[[ScriptWalker, Attribute, list[Node], Node], Expression | None]
_METHODS: dict[str, _Method] = by_word(
    {
        "bind": _bind,
        "call apply": _call_or_apply,
        "catch": _catch,
        "off removeListener removeEventListener": _unsubscribe,
    }
)


# JSX


def tag(walker: ScriptWalker, node: Node) -> None:
    """A component's tag calls it with one object, which holds the attributes."""
    name, attributes = walker.child(node, "name"), node.children_by_field_name("attribute")
    spelling = walker.text(name)
    if not spelling[:1].isupper() and "." not in spelling:
        _element(walker, spelling, [_attribute(walker, each) for each in attributes], node)
        return
    component, spread = walker.reference(name), []
    with walker.scopes.enter(new_class(walker, node, "", "object")) as properties:
        for attribute in attributes:
            key, value = _attribute(walker, attribute)
            if not key:
                spread.append(value)
            elif value is not None:
                walker.scopes.bind(key, value)
    made = walker.facts.call(component, [either(properties, *spread)], node)
    walker.facts.operator(made, "render", node)


def _element(
    walker: ScriptWalker, tag: str, attributes: list[tuple[str, Expression | None]], node: Node
) -> None:
    """An element that makes a request calls its DOM interface with the attributes that say how."""
    stated = {name: value for name, value in attributes if name in REQUEST_ATTRIBUTES and value}
    if tag == "form" and type(action := stated.get("action")) in (Name, Attribute):
        # React takes a function for an action too, and calls it with the form's data.
        walker.facts.call(Name("addEventListener", 0), [action], node)
    if tag in REQUESTING_ELEMENTS and stated:
        with walker.scopes.enter(new_class(walker, node, "", "object")) as properties:
            for name, value in stated.items():
                walker.scopes.bind(name, value)
        walker.facts.call(Name(REQUESTING_ELEMENTS[tag], 0), [properties], node)


def _attribute(walker: ScriptWalker, node: Node) -> tuple[str, Expression | None]:
    """An attribute's name and value. A spread has no name."""
    children = node.named_children
    if node.type == "jsx_expression":
        return "", values.last_value(walker, children[0]) if children else None
    if len(children) < 2:
        return "", None
    name = walker.text(children[0])
    if not _EVENT.match(name):
        return name, walker.visit(children[-1])
    with walker.scopes.region("branch"):
        handler = walker.visit(children[-1])
        if type(handler) is Name or type(handler) is Attribute:
            walker.facts.call(Name("addEventListener", 0), [handler], node)
    return name, handler
