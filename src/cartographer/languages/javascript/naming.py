"""The names that anonymous functions, classes and objects take from where they stand."""

import re

from tree_sitter import Node

from cartographer.languages.javascript import functions
from cartographer.languages.javascript.annotations import member_type
from cartographer.languages.javascript.functions import FUNCTIONS, TRANSPARENT, unwrapped
from cartographer.languages.javascript.keys import DEFAULT
from cartographer.languages.javascript.state import ScriptWalker
from cartographer.languages.javascript.wrappers import unwrap, wrapped_by
from cartographer.languages.syntax import parts
from cartographer.records.expressions import Attribute, Expression, Result, Text, either, last_name
from cartographer.records.facts import Class, Function
from cartographer.records.keys import ANY_ENTRY

_NAMEABLE = frozenset({*FUNCTIONS, "class", "object"})
MAY_DEFINE = frozenset(
    {*_NAMEABLE, *TRANSPARENT, "call_expression", "assignment_expression", "ternary_expression"}
)
_TAKES_REQUEST = re.compile(r"\(?\s*_?(?:req|request|ctx|c)\b")
_LONGEST_PATH = 120


def visit_named(walker: ScriptWalker, node: Node | None, name: str) -> Expression | None:
    """Visit a value whose function, class or object takes the name that it is assigned to."""
    if node is None:
        return None
    kind, names = node.type, walker.names
    if kind not in MAY_DEFINE or (kind == "call_expression" and not wrapped_by(walker, node)):
        return walker.visit(node)
    inner, name = unwrapped(node), names.pop(node.id, name)
    if inner.type == "assignment_expression" and name not in (DEFAULT, "exports"):
        # The first name in a chain wins, as in `const router = module.exports = ...`.
        names[(walker.child(inner, "right") or inner).id] = name
    if inner.type == "ternary_expression" and name != DEFAULT:
        names |= {branch.id: name for branch in parts(inner) if branch.type in FUNCTIONS}
    if inner.type in FUNCTIONS and functions.is_constructor(walker, inner, name):
        return functions.define_as_class(walker, inner, name)
    core, positions = inner, []
    while wrapped := wrapped_by(walker, core):
        position, core = wrapped
        positions.append(position)
    if core.type in _NAMEABLE:
        keeps_own = core is not inner or name == DEFAULT
        names[core.id] = (keeps_own and walker.field_text(core, "name")) or name

    value = walker.visit(node)
    if core is not inner and core.type in FUNCTIONS:
        return either(unwrap(walker, value, positions, name), value)
    if kind in ("satisfies_expression", "as_expression") and len(parts(node)) == 2:
        conform(walker, value, walker.visit(parts(node)[1]))
    return value


def conform(walker: ScriptWalker, value: Expression | None, expected: Expression | None) -> None:
    """Give a function or object literal the type that it is said to have."""
    functions.expect(walker, value, expected)
    literal = walker.definition(value)
    if type(literal) is not Class or literal.kind != "object" or expected is None:
        return
    literal.bases = [expected]
    for name, variable in list(literal.variables.items()):
        for member in variable.values if name != ANY_ENTRY else ():
            if type(walker.definition(member)) is Function:
                functions.expect(walker, member, member_type(expected, name))


def name_handler(walker: ScriptWalker, callee: Attribute, arguments: list[Node]) -> None:
    """Name an anonymous handler after its route or command, so that it is a symbol."""
    handler = arguments[-1]
    if handler.type == "call_expression":
        handler = (parts(walker.child(handler, "arguments")) or [handler])[-1]
    if handler.type not in FUNCTIONS or walker.child(handler, "name"):
        return
    if callee.name == "action":
        name = _label_in_chain(walker, callee, "command").partition(" ")[0] or "action"
    else:
        path = _path_of(walker, callee, arguments[0], handler)
        name = f"{callee.name.upper()} {path}" if path else ""
    walker.names[handler.id] = name


def _path_of(walker: ScriptWalker, callee: Attribute, argument: Node, handler: Node) -> str:
    """A route's path as it is written, or nothing if the call does not look like a route."""
    spelling = walker.text(argument)
    if argument.type in ("string", "template_string"):
        spelling = spelling[1:-1]
    elif path := _label_in_chain(walker, callee, "route"):
        return path
    parameters = walker.text(
        walker.child(handler, "parameters") or walker.child(handler, "parameter")
    )
    is_short = len(spelling) <= _LONGEST_PATH and "\n" not in spelling
    is_path = spelling.startswith(("/", "*")) or _TAKES_REQUEST.match(parameters)
    return (spelling or "/") if is_path and is_short and argument != handler else ""


def _label_in_chain(walker: ScriptWalker, callee: Expression | None, method: str) -> str:
    """The text that was given to an earlier call in a chain, as in `route("/a").get(...)`."""
    while type(callee) is Attribute and type(callee.of) is Result:
        site = walker.facts.site(callee.of)
        label = site.arguments[0] if site.arguments else None
        if last_name(site.callee) == method and type(label) is Text:
            return label.text
        callee = site.callee
    return ""
