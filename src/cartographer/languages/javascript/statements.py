"""Declarations, assignments and control flow."""

import re
from typing import ClassVar

from tree_sitter import Node

from cartographer.languages.javascript.annotations import ANY_KEY
from cartographer.languages.javascript.calls import Calls
from cartographer.languages.javascript.expressions import ITEM
from cartographer.languages.javascript.functions import unwrapped
from cartographer.languages.lowering import Common, Lowering, lowers
from cartographer.languages.syntax import first, line, parts
from cartographer.records.expressions import (
    Attribute,
    Await,
    Defined,
    Expression,
    Name,
    Receiver,
    Typed,
    TypeParameter,
)
from cartographer.records.facts import (
    Block,
    Class,
    FunctionKind,
    ImportFact,
    Mark,
    Namespace,
    Variable,
)

_MAIN_GUARD = re.compile(
    r"\((require\.main ===? module|module ===? require\.main|!module\.parent|import\.meta\.main"
    r"|import\.meta\.url ===? .*argv|.*argv\[1\].* ===? .*import\.meta\.(url|filename))"
)
_FAILED = re.compile(r"\((err|error)( !==? (null|undefined))?\)")
_LEAVING = ("return_statement", "throw_statement", "continue_statement", "break_statement")


class Statements(Calls):
    common: ClassVar[Common] = {
        Lowering.case: ("switch_case", "switch_default"),
        Lowering.throw: ("throw_statement",),
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        # A name may be declared below an assignment to it, so these wait for the file's end.
        self.assigned: list[tuple[Name, Expression]] = []

    # Declarations

    @lowers("function_declaration", "generator_function_declaration")
    def function_declaration(self, node: Node) -> Defined:
        name = self.field_text(node, "name")
        is_class = self.is_constructor(name, node)
        defined = self.constructor_function(node, name) if is_class else self.function(node, name)
        self.bind(name, defined)
        if predicate := first(node.child_by_field_name("return_type"), "type_predicate"):
            # Used as a type, a type guard's name stands for what it proves, in any file.
            with self.enter(Block(defined.scope, {})):
                proved = self.field(predicate, "type")
            self.bind(name, TypeParameter(name, proved))
        return defined

    @lowers("function_signature")
    def function_signature(self, node: Node) -> None:
        """An overload's signature adds nothing to the implementation that follows it."""
        statement = node.parent if node.parent and node.parent.type == "export_statement" else node
        if statement.parent is not None and statement.parent.type == "ambient_declaration":
            self.function_declaration(node)

    @lowers("class_declaration", "abstract_class_declaration", "interface_declaration")
    def class_declaration(self, node: Node) -> Defined:
        name = self.field_text(node, "name")
        defined = self.class_(node, name, "class" if "class" in node.type else "interface")
        self.bind(name, defined)
        return defined

    @lowers("enum_declaration")
    def enum_declaration(self, node: Node) -> Defined:
        name = self.field_text(node, "name")
        with self.enter(self.new_class(node, name, "class")) as defined:
            for member in parts(node.child_by_field_name("body")):
                key = self.key(member.child_by_field_name("name") or member)
                self.bind(key, self.field(member, "value"))
        self.bind(name, defined)
        return defined

    @lowers("type_alias_declaration")
    def type_alias(self, node: Node) -> None:
        name, value = self.field_text(node, "name"), node.child_by_field_name("value")
        is_record = value is not None and value.type == "object_type"
        self.bind(name, self.class_(node, name, "interface") if is_record else self.alias(node))

    @lowers("lexical_declaration", "variable_declaration")
    def declaration(self, node: Node) -> None:
        home, is_hoisted = self.scope, node.type == "variable_declaration"
        while is_hoisted and type(self.scopes[home]) is Block:
            home = self.scopes[home].parent
        for declarator in node.named_children:
            if not declarator.is_extra:
                self._declare(declarator, home)

    def _declare(self, declarator: Node, home: int) -> None:
        children = declarator.children or [declarator]
        target, is_plain = children[0], len(children) == 3 and children[1].type == "="
        node = children[2] if is_plain else declarator.child_by_field_name("value")
        stated = None if is_plain else declarator.child_by_field_name("type")
        is_needed = stated is not None and not (node and _lists_overloads(stated))
        declared = self.visit(stated) if is_needed else None
        if target.type != "identifier":
            value = self.visit(node)
            for name, part in self.unpack(target, Typed(declared, value) if declared else value):
                self.bind(name, part, scope=home)
            return
        name = self.text(target)
        variable = self.bind(name, scope=home)
        value = self.named(node, name)
        if declared is not None and (definition := self.definition(value)):
            self.conform(value, declared)
            # A constant that is spelt out says more than its type does, unless it starts empty.
            is_empty = type(definition) is Class and not definition.variables
            if first(declarator.parent, "const") and not is_empty:
                declared = None
        if value := self.commented(value, declarator):
            variable.values.append(value)
        if declared is not None:
            variable.declared = declared

    # Assignments

    @lowers("assignment_expression", "augmented_assignment_expression")
    def assignment(self, node: Node) -> Expression | None:
        children = node.children
        left, right = unwrapped(children[0]), children[-1]
        if left.type in ("member_expression", "subscript_expression"):
            return self.assign_member(left, right)
        is_name = left.type == "identifier"
        value = self.named(right, self.text(left)) if is_name else self.visit(right)
        for name, part in self.unpack(left, value):
            if name in self.known:
                self.known = {key: each for key, each in self.known.items() if key != name}
            if part is not None:
                self.assigned.append((Name(name, self.scope), part))
        return value

    def assign_member(self, left: Node, right: Node) -> Expression | None:
        of, name = self.visit(left.children[0]), self.key(parts(left)[-1])
        if name == "prototype":
            return self.replace_prototype(Typed(of), right)
        if extension := self.extension(of, left):
            with self.enter(extension):
                return self.add_member(name, right)
        # A function that is stored on an object at hand is a callback, as in `socket.onopen = ...`.
        is_callback = type(of) is not Receiver and self.is_in_function()
        is_definition = name.isidentifier() and not is_callback
        value = self.named(right, name) if is_definition else self.visit(right)
        self.mention(Attribute(of, name), left, assigned=True)
        self.give_this(value if type(value) is Defined else None, of)
        if function := self.definition(value):
            function.public = not name.startswith("_")
        name = self.stored_under(of, name)
        if type(of) is Receiver and name != ANY_KEY:
            self.scopes[of.scope].variables.setdefault(name, Variable([], late=True))
            self.bind(name, self.commented(value, left), scope=of.scope)
        elif name != ANY_KEY:
            self.store(of, name, value)
        return value

    # Control flow

    @lowers("statement_block", "switch_body", "for_statement")
    def block_(self, node: Node) -> None:
        outer = self.known
        if first(node, "lexical_declaration", "class_declaration"):
            with self.block():
                self.statements(node)
        else:
            self.statements(node)
        self.known = outer

    @lowers("if_statement")
    def if_statement(self, node: Node) -> None:
        condition, body, *alternatives = parts(node)
        spelling = self.text(condition)
        self.unary(condition)
        if type(self.scopes[self.scope]) is Namespace and _MAIN_GUARD.match(spelling):
            self.facts.marks.append(Mark("program", 0, line(node), "main guard"))
            self.visit(body)
        else:
            self.when(condition, body, "failure" if _FAILED.fullmatch(spelling) else "branch")
        for alternative in alternatives:
            self.when(condition, alternative, holds=False)
        if spelling.startswith("(!"):
            last = (parts(body) or [body])[-1] if body.type == "statement_block" else body
            if last.type in _LEAVING:
                self.narrow(condition, holds=False)

    @lowers("for_in_statement")
    def for_in(self, node: Node) -> None:
        items = self.field(node, "right")
        item = Await(Attribute(items, ITEM)) if items and first(node, "of") else None
        with self.block():
            for name, part in self.unpack(node.child_by_field_name("left"), item):
                self.bind(name, part)
            self.field(node, "body")

    @lowers("catch_clause")
    def catch_clause(self, node: Node) -> None:
        with self.block():
            for name, _ in self.unpack(node.child_by_field_name("parameter"), None):
                self.bind(name)
            self.guarded(node.child_by_field_name("body"), "failure")

    @lowers("return_statement")
    def return_statement(self, node: Node) -> None:
        self.return_(self.last_value(node))

    def function(self, node: Node, name: str, kind: FunctionKind = "function") -> Defined:
        defined = super().function(node, name, kind)
        plugin = self.scopes[defined.scope].variables.get("fastify") if self.uses_fastify else None
        if plugin is not None and not plugin.values and plugin.declared is None:
            # Plugins that are loaded by their folder are known only by this parameter's name.
            fact = ImportFact("fastify", "FastifyInstance", line(node), implied=True)
            plugin.values.append(Typed(self.import_(fact)))
        return defined


def _lists_overloads(annotation: Node) -> bool:
    """Whether a type holds only a function's overloads, which add nothing to its implementation."""
    listed = annotation.children[-1]
    members = parts(listed) if listed.type == "object_type" else ()
    return len(members) > 1 and all(member.type == "call_signature" for member in members)
