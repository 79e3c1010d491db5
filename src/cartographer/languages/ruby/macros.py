"""The methods of Ruby's own that declare things in a class's body."""

from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from cartographer.languages.lowering.definitions import new_function
from cartographer.languages.ruby.definitions import add_base, bind_method, lower_method
from cartographer.languages.ruby.literals import words
from cartographer.languages.ruby.walker import RubyWalker, member_key
from cartographer.records.expressions import Attribute, Name
from cartographer.records.facts import Function, Parameter


def mix_in(walker: RubyWalker, arguments: list[Node], node: Node) -> None:
    for mixin in reversed(arguments):
        if mixin.type != "self":
            add_base(walker, walker.visit(mixin))


def _set_visibility(is_public: bool, walker: RubyWalker, arguments: list[Node], node: Node) -> None:
    if not arguments:
        walker.context.defines_public = is_public
        return
    with walker.within(defines_public=is_public):
        walker.visit_all(arguments)
    names = words(arguments)
    for scope in walker.scopes.all[walker.scopes.index :] if names else ():
        if type(scope) is Function and scope.name in names:
            scope.public = is_public


def _attr_reader(walker: RubyWalker, arguments: list[Node], node: Node) -> None:
    """An accessor has no source of its own, so it has no name and is not a symbol."""
    owner, on_class = walker.context.owner, walker.context.defines_on_class
    for name in words(arguments):
        with walker.scopes.enter(new_function(walker, node)) as reader:
            walker.facts.add_return(Attribute(owner, member_key(f"@{name}", on_class)))
        bind_method(walker, name, on_class, reader)


def _attr_writer(walker: RubyWalker, arguments: list[Node], node: Node) -> None:
    owner, on_class = walker.context.owner, walker.context.defines_on_class
    assert owner is not None
    for name in words(arguments):
        with walker.scopes.enter(new_function(walker, node)) as writer:
            walker.scopes.add_parameter(Parameter(name))
        key = member_key(f"@{name}", on_class)
        walker.facts.add_field(owner, key, Name(name, writer.scope), node)
        bind_method(walker, f"{name}=", on_class, writer)


def _attr_accessor(walker: RubyWalker, arguments: list[Node], node: Node) -> None:
    _attr_reader(walker, arguments, node)
    _attr_writer(walker, arguments, node)


def _define_method(walker: RubyWalker, arguments: list[Node], node: Node) -> None:
    name, on_class = "".join(words(arguments[:1])), walker.context.defines_on_class
    walker.visit_all(arguments)
    if block := walker.child(node, "block"):
        method = lower_method(walker, name, on_class, node, block)
        if name:
            bind_method(walker, name, on_class, method)


def _alias_method(walker: RubyWalker, arguments: list[Node], node: Node) -> None:
    if len(names := words(arguments)) == 2:
        _alias(walker, *names)


def alias(walker: RubyWalker, node: Node) -> None:
    new, old = (walker.field_text(node, field).lstrip(":") for field in ("name", "alias"))
    _alias(walker, new, old)


def _alias(walker: RubyWalker, new: str, old: str) -> None:
    on_class = walker.context.defines_on_class
    known = walker.members.get(member_key(old, on_class))
    for method in list(known.values) if known else ():
        bind_method(walker, new, on_class, method)


DECLARATIONS: dict[str, Callable[[RubyWalker, list[Node], Node], None]] = {
    "include": mix_in,
    "extend": mix_in,
    "prepend": mix_in,
    "public": partial(_set_visibility, True),
    "protected": partial(_set_visibility, False),
    "private": partial(_set_visibility, False),
    "attr_reader": _attr_reader,
    "attr_writer": _attr_writer,
    "attr_accessor": _attr_accessor,
    "define_method": _define_method,
    "alias_method": _alias_method,
}
