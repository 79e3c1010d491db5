"""The names that anonymous functions, classes and objects take from where they stand."""

from tree_sitter import Node

from cartographer.languages.javascript import functions
from cartographer.languages.javascript.annotations import member_type
from cartographer.languages.javascript.functions import FUNCTIONS, TRANSPARENT, unwrapped
from cartographer.languages.javascript.keys import DEFAULT
from cartographer.languages.javascript.state import ScriptWalker
from cartographer.languages.javascript.wrappers import unwrap, wrapped_by
from cartographer.languages.syntax import parts
from cartographer.records.expressions import Expression, either
from cartographer.records.facts import Class, Function
from cartographer.records.keys import ANY_ENTRY

_NAMEABLE = frozenset({*FUNCTIONS, "class", "object"})
MAY_DEFINE = frozenset(
    {*_NAMEABLE, *TRANSPARENT, "call_expression", "assignment_expression", "ternary_expression"}
)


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
        give_type(walker, value, walker.visit(parts(node)[1]))
    return value


def give_type(walker: ScriptWalker, value: Expression | None, expected: Expression | None) -> None:
    """Give a function or object literal the type that it is said to have."""
    functions.give_signature(walker, value, expected)
    literal = walker.definition(value)
    if type(literal) is not Class or literal.kind != "object" or expected is None:
        return
    literal.bases = [expected]
    for name, variable in list(literal.variables.items()):
        for member in variable.values if name != ANY_ENTRY else ():
            if type(walker.definition(member)) is Function:
                functions.give_signature(walker, member, member_type(expected, name))
