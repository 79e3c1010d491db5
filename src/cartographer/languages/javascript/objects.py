"""Object literals, and the members and bases that a class is given through its `prototype`.

An object literal is a class with one instance. `Class.prototype` is an instance of the class.
"""

from tree_sitter import Node

from cartographer.languages.javascript import classes, functions
from cartographer.languages.javascript.comments import documentation
from cartographer.languages.javascript.functions import FUNCTIONS, new_class, unwrapped
from cartographer.languages.javascript.members import key
from cartographer.languages.javascript.naming import MAY_DEFINE, visit_named
from cartographer.languages.javascript.state import ScriptWalker
from cartographer.languages.lowering import values
from cartographer.languages.syntax import line, parts
from cartographer.records.expressions import (
    Expression,
    Name,
    Receiver,
    Result,
    Scalar,
    Text,
    Typed,
    either,
    last_name,
)
from cartographer.records.facts import Class, Function, Variable
from cartographer.records.keys import ANY_ENTRY, ANY_KEY, is_spread, spread_key


def literal(walker: ScriptWalker, node: Node) -> Expression | None:
    definition, name = new_class(walker, node, "", "object"), walker.names.pop(node.id, "")
    with walker.scopes.enter(definition) as defined:
        spread = _add_properties(walker, node)
    members = [
        value
        for key, variable in definition.variables.items()
        if not (spread and is_spread(key))
        for value in variable.values
    ]
    definition.variables.pop(ANY_KEY, None)
    if entries := [each for each in members if type(each) not in (Text, Scalar)]:
        definition.variables[ANY_ENTRY] = Variable(entries)
        if name and Function in map(type, map(walker.definition, entries)):
            definition.name, definition.doc = name, documentation(node)
    return either(defined, *spread) if spread else defined


def _add_properties(walker: ScriptWalker, literal: Node) -> list[Expression]:
    """Bind an object literal's members in the current class. Returns what it spreads."""
    spread: list[Expression] = []
    for node in parts(literal):
        kind = node.type
        if kind == "pair":
            name, value = key(walker, walker.child(node, "key")), walker.child(node, "value")
            if value and value.type == "arrow_function" and _is_callback(walker, literal):
                walker.scopes.bind(name, walker.visit(value))
            else:
                add_property(walker, name, value)
        elif kind == "shorthand_property_identifier":
            add_property(walker, walker.text(node), node)
        elif kind == "method_definition":
            classes.add_method(walker, node)
        elif whole := values.last_value(walker, node):
            walker.scopes.bind(spread_key(len(spread)), whole)
            spread.append(whole)
    return spread


def _is_callback(walker: ScriptWalker, literal: Node) -> bool:
    """Whether an arrow function is an option of a call, as in `send({ onDone: () => … })`.

    It is then anonymous, and its calls count as those of the function around it.
    """
    if not walker.is_in_named_function():
        return False
    listed = literal.parent
    if listed is None or listed.type != "arguments":
        return False
    # `Object.assign` and its like take members, not options.
    return walker.text(listed.prev_sibling).partition(".")[0] != "Object"


def add_property(walker: ScriptWalker, name: str, node: Node | None) -> Expression | None:
    if node is None:
        return None
    if node.type not in MAY_DEFINE:
        value = walker.visit(node)
    elif (inner := unwrapped(node)).type in FUNCTIONS:
        return classes.add_function(walker, inner, name, "method", inner)
    else:
        value = visit_named(walker, node, name) if name.isidentifier() else walker.visit(node)
    walker.scopes.bind(name, value).line = line(node)
    if type(value) is Name:
        walker.methods_by_name.append((value, Receiver(walker.scopes.index)))
    return value


# The standard functions that build objects. Each takes a call's arguments and the call.


def create(walker: ScriptWalker, arguments: list[Node], call: Node) -> Expression | None:
    base = walker.visit_all(arguments)[0]
    derived = new_class(walker, call, "", "object")
    derived.bases = [_owner_of_prototype(base) or base] if base else []
    with walker.scopes.enter(derived) as defined:
        return defined


def freeze(walker: ScriptWalker, arguments: list[Node], call: Node) -> Expression | None:
    return walker.visit_all(arguments)[0]


def inherits(walker: ScriptWalker, arguments: list[Node], call: Node) -> None:
    cls, *bases = walker.visit_all(arguments)
    _inherit(walker, Typed(cls), either(*bases), call)


def set_prototype(walker: ScriptWalker, arguments: list[Node], call: Node) -> Expression | None:
    target, *bases = walker.visit_all(arguments)
    _inherit(walker, target, either(*bases), call)
    mix(walker, target, *bases)
    return target


def assign(walker: ScriptWalker, arguments: list[Node], call: Node) -> Expression | None:
    target, sources = walker.visit(arguments[0]), arguments[1:]
    if added := extension(walker, target, call):
        with walker.scopes.enter(added):
            for source in map(unwrapped, sources):
                _add_properties(walker, source) if source.type == "object" else walker.visit(source)
        return target
    copied = walker.visit_all(sources)
    mix(walker, target, *copied)
    return either(target, *copied)


def define_properties(walker: ScriptWalker, arguments: list[Node], call: Node) -> Expression | None:
    """`defineProperty(target, name, descriptor)`, or `defineProperties(target, descriptors)`."""
    target, rest = walker.visit(arguments[0]), arguments[1:]
    added = extension(walker, target, call)
    if added is None or not rest or unwrapped(rest[-1]).type != "object":
        walker.visit_all(rest)
        return target
    with walker.scopes.enter(added):
        if len(rest) == 2:
            _add_described(walker, rest[0], rest[1])
        else:
            for pair in parts(unwrapped(rest[-1])):
                _add_described(walker, walker.child(pair, "key"), walker.child(pair, "value"))
    return target


def _add_described(walker: ScriptWalker, named: Node | None, descriptor: Node | None) -> None:
    """Add the member that a property descriptor gives."""
    name = key(walker, named)
    for part in parts(descriptor):
        role = walker.text(walker.child(part, "key") or walker.child(part, "name"))
        value = walker.child(part, "value") or part
        is_function = value.type in FUNCTIONS or value.type == "method_definition"
        if role in ("get", "set") and is_function:
            accessor = functions.define(
                walker, value, name, "getter" if role == "get" else "setter"
            )
            walker.scopes.bind(name, accessor)
        elif role == "value":
            add_property(walker, name, value)


# Prototypes


def replace_prototype(walker: ScriptWalker, prototype: Typed, right: Node) -> Expression | None:
    """`Class.prototype = right`."""
    if right.type == "object" and (added := extension(walker, prototype, right)):
        with walker.scopes.enter(added):
            _add_properties(walker, right)
    else:
        value = walker.visit(right)
        base = walker.facts.site(value).callee if type(value) is Result else value
        _inherit(walker, prototype, base, right)
    return prototype


def extension(walker: ScriptWalker, prototype: Expression | None, node: Node) -> Class | None:
    """A scope that adds to a class, if an expression is that class's `prototype`."""
    cls = _owner_of_prototype(prototype)
    if cls is None:
        return None
    added = new_class(walker, node, last_name(cls), "extension")
    added.extends = cls
    return added


def _inherit(
    walker: ScriptWalker, prototype: Expression | None, base: Expression | None, node: Node
) -> None:
    if base is not None and (added := extension(walker, prototype, node)):
        added.bases = [_owner_of_prototype(base) or base]
        walker.scopes.add(added)


def _owner_of_prototype(prototype: Expression | None) -> Expression | None:
    """`Class`, if an expression is `Class.prototype`."""
    return prototype.type if type(prototype) is Typed and prototype.of is None else None


# Mixins


def mix(
    walker: ScriptWalker, target: Expression | None = None, *sources: Expression | None
) -> None:
    """Note that a function or object literal is given the members of other named values."""
    if type(target) is Name:
        walker.mixins += [(target, source) for source in sources if type(source) is Name]


def complete_mixins(walker: ScriptWalker) -> None:
    stores = walker.facts.built.stores.copy()
    for target, source in walker.mixins:
        variable, held = walker.variable_of(target), _first_definition(walker, target)
        if variable is None or held is None or held.kind not in ("function", "object"):
            continue
        if type(_first_definition(walker, source)) is not Function:
            variable.values.append(source)
            continue
        # A call to the target must not run the source, so only the members are copied.
        for store in stores:
            if type(store.of) is Name and store.of.name == source.name:
                walker.facts.store(target, store.name, store.value)
                functions.bind_this(walker, store.value, target)


def _first_definition(walker: ScriptWalker, name: Name) -> Class | Function | None:
    return walker.definition(next(iter(walker.values_held_by(name)), None))
