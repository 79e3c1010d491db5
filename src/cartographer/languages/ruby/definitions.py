"""Classes, modules and methods."""

import re

from tree_sitter import Node

from cartographer.languages.documentation import comment_above
from cartographer.languages.lowering import lowers
from cartographer.languages.ruby.calls import Calls
from cartographer.languages.ruby.keys import CORE, ON_CLASS, WITHIN
from cartographer.languages.syntax import end_line, line, parts
from cartographer.records.expressions import Defined, Expression, Name, Receiver
from cartographer.records.facts import Class, Facts, Function, Mark

_NESTED = ("class", "module", "comment")
_REOPENED = CORE | {"ActiveRecord::Base"}
_DIRECTIVE = re.compile(r"frozen_string_literal|rubocop:|:\w+:|typed:|-\*-")
_MIDDLEWARE = re.compile(r"\bapp\.call[( ]env\b|\bsuper\b")
_RUN_DIRECTLY = re.compile(r"__FILE__ == \$(0|PROGRAM_NAME)|\$(0|PROGRAM_NAME) == __FILE__")


class Definitions(Calls):
    def __init__(self) -> None:
        super().__init__()
        # The side that `def` adds to, and whether what it adds is public.
        self.defining = ""
        self.is_public = True
        self.in_module = False

    def run(self, root: Node) -> Facts:
        for node in root.named_children:
            if node.type == "method":
                # A top-level method may be called above its definition.
                self.bind(self.field_text(node, "name") + ON_CLASS)
            elif node.type in ("if", "if_modifier"):
                self._mark_program(node)
        facts = super().run(root)
        # A file is named for its first class, and documented there.
        self.module.doc = next((each.doc for each in self.scopes if type(each) is Class), "")
        return facts

    def _mark_program(self, node: Node) -> None:
        condition = self.field_text(node, "condition")
        if _RUN_DIRECTLY.fullmatch(condition):
            self.facts.marks.append(Mark("program", 0, line(node), condition))

    @lowers("class", "module")
    def class_(self, node: Node) -> None:
        path, body = self.field_text(node, "name"), node.child_by_field_name("body")
        parent = self._superclass(node, path)
        outer, self.nesting = self.nesting, (self.full_name(path), *self.nesting)
        namespace = self.open_namespace(self.nesting[0])
        members = parts(body)
        if not parent and members and all(map(_is_nested_only, members)):
            self.visit_all(members)
        else:
            self._define_class(node, namespace, parent)
        self.nesting = outer

    def _superclass(self, node: Node, path: str) -> Expression | None:
        named = next(iter(parts(node.child_by_field_name("superclass"))), None)
        outer = self.nesting
        # A class is not its own parent: that namesake lies further out.
        self.nesting = outer[1:] if self.text(named) == path else outer
        parent = self.visit(named)
        self.nesting = outer
        return parent

    def _define_class(self, node: Node, namespace: int, parent: Expression | None) -> None:
        name = self.nesting[0].rpartition("::")[2]
        definition = Class(namespace, {}, name, line(node), end_line(node), _documentation(node))
        if not parent and self.nesting[0] in _REOPENED:
            # The rest of this class is outside the repository.
            parent = Name(f"{self.nesting[0]}{WITHIN}.{name}", 0)
        definition.open, definition.bases = True, [parent] if parent else []
        definition.public = b":nodoc:" not in (node.text or b"").partition(b"\n")[0]
        outer = self.owner, self.side, self.defining, self.is_public, self.in_module, self.visible
        with self.enter(definition) as defined:
            self.bind(name, defined, scope=namespace)
            self.module.reexports.append(Defined(namespace))
            self.owner, self.side, self.visible = Receiver(defined.scope), ON_CLASS, {}
            # By convention, a mixin gives the methods of this module to the class that includes it.
            self.defining = ON_CLASS if name == "ClassMethods" else ""
            self.is_public, self.in_module = True, node.type == "module"
            self.field(node, "body")
        self.owner, self.side, self.defining, self.is_public, self.in_module, self.visible = outer
        if name == "ClassMethods":
            self.add_base(defined)

    def add_base(self, base: Expression | None) -> None:
        """A mixin comes before the parent class, and before those that were included earlier."""
        cls = self.scopes[self.owner.scope] if self.owner else None
        if base and type(cls) is Class:
            cls.bases.insert(0, base)

    @lowers("singleton_class")
    def singleton_class(self, node: Node) -> None:
        self.on_class(node.child_by_field_name("body"))

    def on_class(self, body: Node | None) -> None:
        outer = self.defining, self.is_public
        self.defining, self.is_public = ON_CLASS, True
        self.visit(body)
        self.defining, self.is_public = outer

    @lowers("method", "singleton_method")
    def method_definition(self, node: Node) -> Defined:
        name = self.field_text(node, "name")
        side = ON_CLASS if node.type == "singleton_method" else self.defining
        defined = self.define_method(name, side, node, node)
        if name == "call" and not side and self._serves_requests(node):
            self.facts.marks.append(Mark("application", defined.scope, line(node), "Rack"))
        self.bind_method(name, side, defined)
        return defined

    def _serves_requests(self, method: Node) -> bool:
        takes_request = self.field_text(method, "parameters").strip("( )") == "env"
        return takes_request and not _MIDDLEWARE.search(self.field_text(method, "body"))

    def define_method(self, name: str, side: str, node: Node, code: Node) -> Defined:
        """Lower a `def`, or a block that stands for one."""
        function = Function(self.scope, {}, name, line(node), end_line(node))
        function.doc = _documentation(node) if name else ""
        function.public = self.is_public or node.type == "singleton_method"
        if self.owner:
            function.kind = "static" if side else "method"
            function.kind = "constructor" if name == "initialize" else function.kind
        outer = self.side, self.method, self.visible
        with self.enter(function) as defined:
            self.side, self.method = side, defined.scope
            self.visible = {} if code is node else self.visible.copy()
            self.parameters(code)
            body = code.child_by_field_name("body")
            if code.type == "lambda" and body:
                body = body.child_by_field_name("body")
            self.give_back(self.visit(body))
        self.side, self.method, self.visible = outer
        return defined

    def bind_method(self, name: str, side: str, method: Expression) -> None:
        if self.owner is None:
            is_top_level = name + ON_CLASS in self.module.variables
            self.bind(name + ON_CLASS, method, scope=0).private |= not is_top_level
            return
        members = self.scopes[self.owner.scope].variables
        if side and name in members and members.get(name + side) is members[name]:
            del members[name + side]
        variable = self.bind(name + side, method, scope=self.owner.scope)
        if self.in_module and not side:
            # `extend` and `module_function` make a module's methods those of a class.
            members.setdefault(name + ON_CLASS, variable)


def _is_nested_only(member: Node) -> bool:
    """Whether a member leaves its class or module a mere namespace."""
    if member.type == "assignment":
        return (member.text or b"")[:1].isupper()
    return member.type in _NESTED


def _documentation(node: Node) -> str:
    # The comments above a body's first statement stand outside that body.
    parent = node.parent if node.prev_sibling is None else None
    comment = comment_above(parent or node)
    return "" if _DIRECTIVE.match(comment) else comment
