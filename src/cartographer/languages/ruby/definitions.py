"""Classes, modules and methods."""

import re

from msgspec.structs import asdict
from tree_sitter import Node

from cartographer.languages.documentation import comment_above
from cartographer.languages.lowering.definitions import new_class, new_function
from cartographer.languages.ruby.blocks import add_parameters, body_of
from cartographer.languages.ruby.constants import full_name, open_namespace
from cartographer.languages.ruby.keys import CORE
from cartographer.languages.ruby.walker import Context, RubyWalker, member_key
from cartographer.languages.syntax import line, parts
from cartographer.records.expressions import Defined, Expression, Name, Receiver
from cartographer.records.facts import Class
from cartographer.records.keys import method_key

_NESTED = ("class", "module", "comment")
_DIRECTIVE = re.compile(r"frozen_string_literal|rubocop:|:\w+:|typed:|-\*-")
_UNDOCUMENTED = re.compile(r".*:nodoc:")
_RUN_DIRECTLY = re.compile(r"__FILE__ == \$(0|PROGRAM_NAME)|\$(0|PROGRAM_NAME) == __FILE__")


def program(walker: RubyWalker, node: Node) -> None:
    statements = parts(node)
    for each in statements:
        if each.type == "method":
            # A top-level method may be called above its definition.
            walker.scopes.bind(method_key(walker.field_text(each, "name")))
        elif _RUN_DIRECTLY.fullmatch(condition := walker.field_text(each, "condition")):
            walker.facts.mark("program", 0, line(each), condition)
    walker.visit_all(statements)


def class_(walker: RubyWalker, node: Node) -> None:
    path, members = walker.field_text(node, "name"), parts(walker.child(node, "body"))
    parent = _superclass(walker, node, path)
    name = full_name(walker, path)
    namespace = open_namespace(walker, name)
    with walker.within(nesting=(name, *walker.context.nesting)):
        if not parent and members and all(map(_is_nested_only, members)):
            walker.visit_all(members)
        else:
            _define_class(walker, node, namespace, parent)


def _superclass(walker: RubyWalker, node: Node, path: str) -> Expression | None:
    named = next(iter(parts(walker.child(node, "superclass"))), None)
    nesting = walker.context.nesting
    # A class is not its own parent: that namesake lies further out.
    with walker.within(nesting=nesting[1:] if walker.text(named) == path else nesting):
        return walker.visit(named)


def _define_class(
    walker: RubyWalker, node: Node, namespace: int, parent: Expression | None
) -> None:
    nesting = walker.context.nesting
    name = nesting[0].rpartition("::")[2]
    if not parent and nesting[0] in CORE:
        # The rest of this class is outside the repository.
        parent = Name(name, 0)
    definition = new_class(walker, node, name, _documentation(node))
    definition.parent, definition.open = namespace, True
    definition.bases = [parent] if parent else []
    definition.public = not walker.starts_with(node, _UNDOCUMENTED)
    # Ruby's idiom for a mixin's class methods. The `extend` that applies it is often out of sight.
    is_class_side = name == "ClassMethods"
    with walker.scopes.enter(definition) as defined:
        walker.scopes.hide_all()
        walker.scopes.bind(name, defined, scope=namespace)
        walker.scopes.module.reexports.append(Defined(namespace))
        owner, is_module = Receiver(defined.scope), node.type == "module"
        body = Context(
            nesting, owner, is_module, self_is_class=True, defines_on_class=is_class_side
        )
        with walker.within(**asdict(body)):
            walker.field(node, "body")
    if is_class_side:
        add_base(walker, defined)


def add_base(walker: RubyWalker, base: Expression | None) -> None:
    """A mixin comes before the parent class, and before those that were included earlier."""
    owner = walker.context.owner
    if base and owner and type(cls := walker.scopes.all[owner.scope]) is Class:
        cls.bases.insert(0, base)


def singleton_class(walker: RubyWalker, node: Node) -> None:
    with walker.within(defines_on_class=True, defines_public=True):
        walker.field(node, "body")


def method(walker: RubyWalker, node: Node) -> Defined:
    name = walker.field_text(node, "name")
    on_class = node.type == "singleton_method" or walker.context.defines_on_class
    with walker.scopes.region():
        walker.scopes.hide_all()
        defined = lower_method(walker, name, on_class, node, node)
    bind_method(walker, name, on_class, defined)
    return defined


def lower_method(walker: RubyWalker, name: str, on_class: bool, node: Node, code: Node) -> Defined:
    """Lower a `def`, or a block that stands for one."""
    function = new_function(walker, node, name, _documentation(node) if name else "")
    function.public = walker.context.defines_public or node.type == "singleton_method"
    if walker.context.owner:
        function.kind = "static" if on_class else "method"
        function.kind = "constructor" if name == "initialize" else function.kind
    with (
        walker.scopes.enter(function) as defined,
        walker.within(self_is_class=on_class, method=defined.scope),
    ):
        add_parameters(walker, code)
        walker.facts.add_return(body_of(walker, code))
    return defined


def bind_method(walker: RubyWalker, name: str, on_class: bool, defined: Expression) -> None:
    scopes, owner, class_key = walker.scopes, walker.context.owner, method_key(name)
    if owner is None:
        is_top_level = class_key in scopes.module.variables
        scopes.bind(class_key, defined, scope=0).private |= not is_top_level
        return
    members = walker.members
    if on_class and name in members and members.get(class_key) is members[name]:
        del members[class_key]
    variable = scopes.bind(member_key(name, on_class), defined, scope=owner.scope)
    if walker.context.in_module and not on_class:
        # `extend` and `module_function` make a module's methods those of a class.
        members.setdefault(class_key, variable)


def _is_nested_only(member: Node) -> bool:
    """Whether a member is a constant, class or module, as all those of a namespace are."""
    if member.type == "assignment":
        return (member.text or b"")[:1].isupper()
    return member.type in _NESTED


def _documentation(node: Node) -> str:
    # The comments above a body's first statement stand outside that body.
    parent = node.parent if node.prev_sibling is None else None
    comment = comment_above(parent or node)
    return "" if _DIRECTIVE.match(comment) else comment
