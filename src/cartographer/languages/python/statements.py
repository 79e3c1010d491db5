"""Python's statements."""

import re
from typing import ClassVar

from tree_sitter import Node

from cartographer.languages.lowering import Common, Lowering, lowers
from cartographer.languages.python.definitions import Definitions, docstring, is_public
from cartographer.languages.syntax import first, line, parts, text
from cartographer.records.expressions import Alias, Await, Expression, Typed
from cartographer.records.facts import Facts, ImportFact, Mark

_MAIN_GUARD = re.compile(
    r"""\(?(__name__ *(==|in) *\W{1,2}__main__|["']__main__["'] *== *__name__)"""
)
_QUOTED_NAME = re.compile(r"""["'](\w+)["']""")
_TYPE_NAME = re.compile(r"_?[A-Z]\w*[a-z]")
_LEAVING = ("return_statement", "raise_statement", "continue_statement", "break_statement")


class PythonLowering(Definitions):
    grammar = "python"

    common: ClassVar[Common] = {Lowering.throw: ("raise_statement",)}

    def __init__(self) -> None:
        super().__init__()
        self._type_only = False

    def run(self, root: Node) -> Facts:
        self.module.doc = docstring(root)
        facts = super().run(root)
        for name, variable in self.module.variables.items():
            variable.private = not is_public(name)
        return facts

    # Imports

    @lowers("import_statement")
    def import_statement(self, node: Node) -> None:
        for item in node.children_by_field_name("name"):
            module, alias = self._name_and_alias(item)
            imported = self.import_(ImportFact(module, "", line(item), self._type_only))
            top = module.partition(".")[0]
            if not alias and top != module:
                imported = self.import_(ImportFact(top, "", line(item), implied=True))
            self._bind_import(alias or top, imported)

    @lowers("import_from_statement")
    def import_from(self, node: Node) -> None:
        module = self.field_text(node, "module_name").replace(" ", "")
        items = node.children_by_field_name("name")
        if not items and first(node, "wildcard_import"):
            imported = self.import_(ImportFact(module, "", line(node), self._type_only))
            self.module.wildcards.append(imported)
            self.module.reexports.append(imported)
        for item in items:
            member, alias = self._name_and_alias(item)
            imported = self.import_(ImportFact(module, member, line(item), self._type_only))
            self._bind_import(alias or member, imported)

    def _name_and_alias(self, item: Node) -> tuple[str, str]:
        if item.type != "aliased_import":
            return self.text(item), ""
        return self.field_text(item, "name"), self.field_text(item, "alias")

    def _bind_import(self, name: str, imported: Expression) -> None:
        self.bind(name, imported, scope=self.redirected.get(name))

    @lowers("global_statement", "nonlocal_statement")
    def redirect(self, node: Node) -> None:
        for name in map(self.text, parts(node)):
            self.redirected[name] = 0 if node.type == "global_statement" else self._home(name)

    def _home(self, name: str) -> int:
        index = max(self.scopes[self.scope].parent, 0)
        while index > 0 and name not in self.scopes[index].variables:
            index = self.scopes[index].parent
        return index or self.scope

    # Assignments

    @lowers("assignment")
    def assignment(self, node: Node) -> Expression | None:
        field, ids = node.child_by_field_id, self.field_ids
        left, right, annotation = field(ids["left"]), field(ids["right"]), field(ids["type"])
        if left is None:
            return None
        if self.scope == 0 and self.text(left) == "__all__":
            self.module.exported = _listed_names(right)
        if right is not None and self.scope == 0 and _is_alias(left, annotation, right):
            self.assign(left, Alias(self.annotation(right)))
            return None
        value = self.visit(right)
        variable = self.assign(left, value)
        if variable is not None and annotation is not None:
            variable.declared = self.annotation(annotation) or Typed(None)
        return value

    @lowers("augmented_assignment")
    def augmented_assignment(self, node: Node) -> None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if self.text(left) == "__all__" and self.module.exported is not None:
            more = _listed_names(right)
            self.module.exported = None if more is None else self.module.exported + more
        target, value = self.visit(left), self.visit(right)
        if value is not None and self.field_text(node, "operator") == "+=":
            self.operator(target, "__add__", node, value)

    @lowers("type_alias_statement")
    def type_alias(self, node: Node) -> None:
        name = self.field_text(node, "left").partition("[")[0]
        self.bind(name, Alias(self.annotation(node.child_by_field_name("right"))))

    @lowers("delete_statement")
    def delete(self, node: Node) -> None:
        for target in parts(node):
            if target.type == "subscript":
                of, key = self.field(target, "value"), self.field(target, "subscript")
                self.operator(of, "__delitem__", target, key)

    # Control flow

    @lowers("if_statement")
    def if_statement(self, node: Node) -> None:
        condition = node.child_by_field_id(self.field_ids["condition"])
        body = node.child_by_field_id(self.field_ids["consequence"])
        self.test(condition)
        spelling = self.text(condition)
        if self.scope == 0 and _MAIN_GUARD.match(spelling):
            self.facts.marks.append(Mark("program", 0, line(node), "main guard"))
            self.visit(body)
        else:
            outer = self._type_only
            self._type_only = outer or spelling.rpartition(".")[2] == "TYPE_CHECKING"
            self.when(condition, body)
            self._type_only = outer
        for alternative in node.children_by_field_name("alternative"):
            self.when(condition, alternative, holds=False)
        last = body.children[-1:] if body and self.tests_type(condition) else []
        if last and last[0].type in _LEAVING:
            self.narrow(condition, holds=False)

    @lowers("elif_clause", "while_statement")
    def conditional_clause(self, node: Node) -> None:
        condition, *bodies = parts(node)
        self.test(condition)
        for body in bodies:
            self.when(condition, body) if node.type == "elif_clause" else self.visit(body)

    @lowers("assert_statement")
    def assert_statement(self, node: Node) -> None:
        for condition in parts(node)[:1]:
            self.visit(condition)
            self.narrow(condition)
        for message in parts(node)[1:]:
            self.guarded(message, "failure")

    @lowers("for_statement")
    def for_statement(self, node: Node) -> None:
        self.loop(node)
        self.field(node, "body")
        self.guarded(node.child_by_field_name("alternative"))

    @lowers("with_statement")
    def with_statement(self, node: Node) -> None:
        prefix = "__a" if node.children[0].type == "async" else "__"
        managers = []
        for item in parts(first(node, "with_clause")):
            value, target = _value_and_target(item.child_by_field_name("value"))
            managers.append(self.visit(value))
            entered = self.operator(managers[-1], f"{prefix}enter__", item)
            if target is not None:
                self.assign(target, entered)
        self.field(node, "body")
        for manager in reversed(managers):
            self.operator(manager, f"{prefix}exit__", node)

    @lowers("except_clause", "except_group_clause")
    def except_clause(self, node: Node) -> None:
        for part in parts(node):
            value, target = _value_and_target(part)
            self.guarded(value, "failure")
            if target is not None:
                self.assign(target, Typed(self.annotation(value)))

    @lowers("match_statement")
    def match_statement(self, node: Node) -> None:
        subject = node.child_by_field_name("subject")
        self.visit(subject)
        outer = self.known
        for clause in parts(node.child_by_field_name("body")):
            self.known = dict(outer)
            pattern = first(first(clause, "case_pattern"), "class_pattern")
            if subject is not None and pattern is not None:
                self.narrow_to(subject, self.dotted(self.text(first(pattern, "dotted_name"))))
            self.field(clause, "guard")
            self.guarded(clause.child_by_field_name("consequence"))
        self.known = outer

    @lowers("return_statement")
    def return_statement(self, node: Node) -> None:
        value = self.last_value(node)
        if type(value) is Await:
            self.give_back(value.of)
        self.give_back(value)


def _value_and_target(node: Node | None) -> tuple[Node | None, Node | None]:
    """The two sides of `value as target`, of which the second is optional."""
    if node is not None and node.type == "as_pattern":
        return node.named_children[0], node.child_by_field_name("alias")
    return node, None


def _listed_names(node: Node | None) -> list[str] | None:
    """The names in `__all__`, or None if it is computed."""
    is_literal = node is not None and node.type in ("list", "tuple", "expression_list")
    if is_literal and all(item.type == "string" for item in parts(node)):
        return _QUOTED_NAME.findall(" ".join(map(text, parts(node))))
    return None


def _is_alias(left: Node, annotation: Node | None, right: Node) -> bool:
    if annotation is not None:
        return text(annotation).endswith("TypeAlias")
    is_type = right.type == "subscript" or text(right.child_by_field_name("operator")) == "|"
    return is_type and _TYPE_NAME.match(text(left)) is not None
