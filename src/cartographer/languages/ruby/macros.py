"""The calls that declare things: `require`, mixins, accessors, and Rails' associations."""

import re

from tree_sitter import Node

from cartographer.languages.lowering import lowers
from cartographer.languages.ruby.arguments import Arguments, camelize, singular, word
from cartographer.languages.ruby.definitions import Definitions
from cartographer.languages.ruby.expressions import array_of
from cartographer.languages.ruby.keys import ON_CLASS
from cartographer.languages.syntax import line
from cartographer.records.expressions import Attribute, Expression, Name, Typed
from cartographer.records.facts import Function, ImportFact, Parameter

_REQUIRES = frozenset({"require", "require_relative", "require_dependency", "autoload"})
_OWN_FOLDER = re.compile(r"__dir__|dirname\(__FILE__\)")
_PATH_PIECE = re.compile(r"""(?:['"]|__dir__\})([\w./-]+)['"]""")
_HOOKS = ("before_", "after_", "around_", "prepend_before_")
_RUN_ON_INSTANCES = ("validate", "before", "after", "setup", "teardown", "test", "it")
_ASSOCIATIONS = ("belongs_to", "has_one", "has_many", "has_and_belongs_to_many")


class Macros(Definitions):
    def send(self, receiver: Node | None, name: str, node: Node) -> Expression | None:
        if receiver is None:
            if name in _REQUIRES:
                self._require(name, Arguments(node))
                return None
            if self.owner and not self.method and self._declare(name, Arguments(node), node):
                return None
        elif name == "extend" and self.text(receiver) in ("base", "klass") and self.in_module:
            # A mixin's `included` hook passes these methods on to the class that includes it.
            self._mix_in(Arguments(node))
            return None
        return super().send(receiver, name, node)

    def _require(self, name: str, arguments: Arguments) -> None:
        for node in arguments.positional[-1:]:
            source = self.text(node)
            if "__dir__" in source or "__FILE__" in source:
                # A path from the file itself starts with a `..` that steps out of it.
                start = "." if _OWN_FOLDER.search(source) else "./__FILE__"
                path = "/".join([start, *_PATH_PIECE.findall(source)])
            elif node.type == "string" and word(node):
                path = "./" + word(node) if name == "require_relative" else word(node)
            else:
                self.visit(node)
                return
            self.import_(ImportFact(path, "", line(node)))

    def _declare(self, macro: str, arguments: Arguments, node: Node) -> bool:
        """Apply a call in a class's body, if it is a declaration."""
        names, block = arguments.names, node.child_by_field_name("block")
        if macro in ("include", "extend", "prepend"):
            self._mix_in(arguments)
        elif macro in ("private", "protected", "public"):
            self._set_visibility(macro == "public", arguments)
        elif macro in ("attr_reader", "attr_writer", "attr_accessor"):
            for name in names:
                self._accessors(macro, name, node)
        elif macro == "alias_method" and len(names) == 2:
            self._alias(*names)
        elif macro == "define_method" and names and block:
            method = self.define_method(names[0], self.defining, node, block)
            self.bind_method(names[0], self.defining, method)
        elif macro == "class_methods" and block:
            self.on_class(block.child_by_field_name("body"))
        elif macro.startswith(_HOOKS) or macro in _RUN_ON_INSTANCES:
            self._hook(macro, arguments, node)
        else:
            return bool(names) and self._declare_rails(macro, arguments, node)
        return True

    def _hook(self, macro: str, arguments: Arguments, node: Node) -> None:
        """Hand over the methods and blocks that a framework will run on an instance."""
        symbols = [each for each in arguments.positional if each.type == "simple_symbol"]
        if symbols:
            self.call(Name(macro, 0), [Attribute(self.owner, word(s)) for s in symbols], node)
        given = [*arguments.positional, *arguments.options.values()]
        for code in filter(None, [*given, node.child_by_field_name("block")]):
            if code.type in ("lambda", "block", "do_block"):
                self.define_method("", "", node, code)
            else:
                self.visit(code)

    def _declare_rails(self, macro: str, arguments: Arguments, node: Node) -> bool:
        name, last = arguments.names[0], arguments.positional[-1]
        if macro in _ASSOCIATIONS and "polymorphic" not in arguments.options:
            is_many = macro.endswith("many")
            model = arguments.option("class_name") or camelize(singular(name) if is_many else name)
            row = Typed(self.constant_named(model, node))
            self._accessor(name, array_of(row) if is_many else row, node)
        elif macro == "scope" and last.type == "lambda":
            query = self.define_method(name, ON_CLASS, node, last)
            self.bind_method(name, ON_CLASS, query)
            self.return_from(query.scope, array_of(self.owner))
        elif macro == "delegate" and arguments.option("to") and "prefix" not in arguments.options:
            self._delegate(arguments.names, arguments.option("to"), node)
        else:
            return False
        return True

    def _mix_in(self, arguments: Arguments) -> None:
        for mixin in reversed(arguments.positional):
            if mixin.type != "self":
                self.add_base(self.visit(mixin))

    def _set_visibility(self, is_public: bool, arguments: Arguments) -> None:
        outer, self.is_public = self.is_public, is_public
        if arguments.positional:
            self.visit_all(arguments.positional)
            self.is_public = outer
        for scope in self.scopes[self.scope :] if arguments.names else ():
            if type(scope) is Function and scope.name in arguments.names:
                scope.public = is_public

    def _accessors(self, macro: str, name: str, node: Node) -> None:
        variable = f"@{name}{self.defining}"
        if macro != "attr_writer":
            self._accessor(name, Attribute(self.owner, variable), node)
        if macro != "attr_reader" and self.owner:
            with self.enter(Function(self.scope, {}, "", line(node), line(node))) as writer:
                self.add_parameter(Parameter(name))
            self.bind(variable, Name(name, writer.scope), scope=self.owner.scope).late = True
            self.bind_method(f"{name}=", self.defining, writer)

    def _accessor(self, name: str, value: Expression, node: Node) -> None:
        """Add a method that has no source of its own, and so is no symbol."""
        with self.enter(Function(self.scope, {}, "", line(node), line(node))) as reader:
            self.give_back(value)
        self.bind_method(name, self.defining, reader)

    def _delegate(self, names: list[str], target: str, node: Node) -> None:
        holder: Expression = Attribute(self.owner, target + self.defining)
        if not target.startswith("@"):
            holder = self.call(holder, [], node)
        for name in names:
            self.bind_method(name, self.defining, Attribute(holder, name))

    @lowers("alias")
    def alias(self, node: Node) -> None:
        new, old = (self.field_text(node, key).lstrip(":") for key in ("name", "alias"))
        self._alias(new, old)

    def _alias(self, new: str, old: str) -> None:
        members = self.scopes[self.owner.scope].variables if self.owner else {}
        known = members.get(old + self.defining)
        for method in list(known.values) if known else ():
            self.bind_method(new, self.defining, method)
