"""Method calls."""

from tree_sitter import Node

from cartographer.languages.lowering.values import last_value
from cartographer.languages.ruby import blocks, constants, macros
from cartographer.languages.ruby.expressions import add_element, own_member
from cartographer.languages.ruby.literals import array_of, hash_of, word
from cartographer.languages.ruby.walker import RubyWalker, member_key
from cartographer.languages.syntax import first, parts, text
from cartographer.records.expressions import (
    ANY_POSITION,
    Attribute,
    ClassOf,
    Expression,
    Name,
    Part,
    Result,
    Super,
    Typed,
    either,
)
from cartographer.records.facts import BLOCK, Function
from cartographer.records.keys import method_key

# What the standard containers' methods do with their elements.
_KEEP = frozenset(
    {"each", "each_value", "each_with_index", "reverse_each", "find_each", "select", "filter"}
    | {"reject", "sort", "sort_by", "uniq", "compact", "reverse", "to_a", "values", "flatten"}
)
_PICK = frozenset({"first", "last", "find", "detect", "fetch", "pop", "shift", "min_by", "max_by"})
_MAP = frozenset({"map", "collect", "filter_map"})
_ITERATE = _KEEP | _PICK | _MAP | {"any?", "all?", "none?", "sum", "group_by", "flat_map", "count"}
_RETURN_SELF = frozenset({"tap", "dup", "clone", "freeze", "presence"})

_REFLECTIVE = frozenset({"send", "public_send", "__send__", "try"})
_KERNEL = frozenset({"puts", "warn", "system", "exec", "spawn", "exit", "abort", "format", "loop"})
# A constant in capitals is a value, unless it is a short acronym such as `CLI`.
_LONGEST_ACRONYM = 4


def identifier(walker: RubyWalker, node: Node) -> Expression | None:
    """A local, or else a call without arguments."""
    name = walker.text(node)
    return walker.scopes.visible.get(name) or _call_on_self(walker, name, [], node)


def pair(walker: RubyWalker, node: Node) -> Expression | None:
    """The value of `key: value`, or of `key:`, which is short for `key: key`."""
    key, value = walker.child(node, "key"), walker.child(node, "value")
    return walker.visit(value) if value or not key else identifier(walker, key)


def call(walker: RubyWalker, node: Node) -> Expression | None:
    receiver, method = walker.child(node, "receiver"), walker.child(node, "method")
    if method is not None and method.type == "super":
        return super_call(walker, node)
    name, given = walker.text(method) or "call", _arguments(walker, node)
    if receiver is None:
        return _call_on_self(walker, name, given, node)
    if name == "extend" and walker.context.in_module and walker.text(receiver) in ("base", "klass"):
        # A mixin's `included` hook passes these methods on to the class that includes it.
        macros.mix_in(walker, given, node)
        return None
    return _send(walker, receiver, walker.visit(receiver), name, given, node)


def super_call(walker: RubyWalker, node: Node) -> Result:
    context, given = walker.context, _arguments(walker, node)
    method = walker.scopes.all[context.method]
    if type(method) is not Function or not context.owner:
        return _invoke(walker, None, given, node)
    callee = Attribute(Super(context.owner.scope), member_key(method.name, context.self_is_class))
    result = _invoke(walker, callee, given, node)
    if walker.child(node, "arguments") is None:
        passed_on = [Name(parameter.name, context.method) for parameter in method.parameters]
        walker.facts.site(result).arguments = list(passed_on)
    return result


def assign_attribute(walker: RubyWalker, node: Node, value: Expression | None) -> None:
    receiver, name = walker.child(node, "receiver"), walker.field_text(node, "method")
    walker.facts.call(_callee(walker, receiver, walker.visit(receiver), f"{name}="), [value], node)


def _call_on_self(
    walker: RubyWalker, name: str, given: list[Node], node: Node
) -> Expression | None:
    if name in ("raise", "fail"):
        walker.guarded(walker.child(node, "arguments"), "failure")
    elif name in ("lambda", "proc"):
        block = walker.child(node, "block")
        return block and blocks.closure(walker, block)
    elif name in ("dup", "clone"):
        return walker.self_value
    elif name in constants.REQUIRES and given:
        constants.require(walker, name, given[-1])
    elif name in macros.DECLARATIONS and walker.context.owner and not walker.context.method:
        macros.DECLARATIONS[name](walker, given, node)
    else:
        return _send(walker, None, walker.self_value, name, given, node)
    return None


def _send(
    walker: RubyWalker,
    receiver: Node | None,
    owner: Expression | None,
    name: str,
    given: list[Node],
    node: Node,
) -> Expression | None:
    if given and (name in _REFLECTIVE or name == "method") and word(given[0]):
        if name == "method":
            return _callee(walker, receiver, owner, word(given[0]))
        name, given = word(given[0]), given[1:]
    if name == "class":
        return ClassOf(owner)
    if name == "new":
        made = _invoke(walker, owner, given, node)
        walker.facts.site(made).kind = "new"
        return made
    callee = _callee(walker, receiver, owner, name)
    if receiver and owner and (name in _ITERATE or name in _RETURN_SELF):
        result = _invoke(walker, callee, given, node, with_block=False)
        return _iterate(walker, _is_class(receiver), owner, name, result, node)
    result = _invoke(walker, callee, given, node)
    if name == "push":
        add_element(walker, receiver, either(*walker.facts.site(result).arguments))
    return result


def _iterate(
    walker: RubyWalker, is_class: bool, owner: Expression, name: str, result: Result, node: Node
) -> Expression | None:
    """Run a call's block, or its `&:name`, as the standard containers would."""
    # A class that can be iterated over gives its instances.
    item = (
        owner if name in _RETURN_SELF else Typed(owner) if is_class else Part(owner, ANY_POSITION)
    )
    passed = first(walker.child(node, "arguments"), "block_argument")
    value: Expression | None = None
    if passed and (method := word(first(passed, "simple_symbol"))):
        value = walker.facts.call(Attribute(item, method), [], passed)
    elif block := walker.child(node, "block"):
        value = blocks.inline(walker, block, item)
        if name == "fetch":  # Its block stands for the default.
            walker.facts.built.sites[result.site].arguments.append(value)
    if name in _MAP or name in _KEEP:
        return either(result, array_of(value if name in _MAP else item))
    if name in _PICK and not is_class:
        return either(result, item)
    return owner if name in _RETURN_SELF else result


def _callee(
    walker: RubyWalker, receiver: Node | None, owner: Expression | None, name: str
) -> Expression | None:
    if receiver is None:
        key = method_key(name)
        if name in _KERNEL or key in walker.scopes.module.variables:
            return Name(key, 0)
        # In a macro's block, `self` is taken for an instance, unless only the class has the method.
        in_macro = walker.context.owner and not walker.context.method
        if in_macro and key in walker.members and name not in walker.members:
            return Attribute(ClassOf(walker.context.owner), key)
        return own_member(walker, name)
    if type(owner) is ClassOf or _is_class(receiver):
        return Attribute(owner, method_key(name))
    # A variable that is sent `call` may hold a block as well as an object.
    return owner if name == "call" and receiver.type != "call" else Attribute(owner, name)


def _invoke(
    walker: RubyWalker,
    callee: Expression | None,
    given: list[Node],
    node: Node,
    *,
    with_block: bool = True,
) -> Result:
    # A block that a class's body gives to a macro is nearly always run on its instances.
    in_class_body = not walker.context.method and type(walker.self_value) is ClassOf
    is_macro = in_class_body and not walker.child(node, "receiver")
    arguments: list[Expression | None] = []
    keywords: dict[str, Expression | None] = {}
    computed: list[Node] = []
    for argument in given:
        if argument.type == "block_argument":
            keywords[BLOCK] = last_value(walker, argument)
        elif argument.type != "pair":
            arguments.append(_argument(walker, argument, is_macro))
        elif keyword := word(walker.child(argument, "key")):
            keywords[keyword] = _argument(
                walker, walker.child(argument, "value") or argument, is_macro
            )
        else:
            computed.append(argument)
    if computed:
        arguments.append(hash_of(walker, computed))
    result = walker.facts.call(callee, arguments, walker.child(node, "method") or node)
    if with_block and (block := walker.child(node, "block")):
        keywords[BLOCK] = _argument(walker, block, is_macro)
    if keywords:
        walker.facts.site(result).keywords = keywords
    return result


def _argument(walker: RubyWalker, node: Node, is_macro: bool) -> Expression | None:
    if is_macro and node.type in ("lambda", "block", "do_block"):
        with walker.within(self_is_class=False):
            return walker.visit(node)
    return walker.visit(node)


def _arguments(walker: RubyWalker, node: Node) -> list[Node]:
    return parts(walker.child(node, "arguments"))


def _is_class(receiver: Node) -> bool:
    if receiver.type not in ("constant", "scope_resolution"):
        return False
    name = text(receiver).rpartition("::")[2]
    return not name.isupper() or len(name) <= _LONGEST_ACRONYM
