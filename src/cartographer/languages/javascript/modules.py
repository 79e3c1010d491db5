"""A file's imports and exports, in ES modules and CommonJS alike.

Scope 0 holds only what a file exports, and the file's own names live in a namespace inside it,
since one word may mean different things in the two. `module.exports` is the default export, and a
file without one stands for its own default. So `require` is a default import.
"""

import re
from itertools import pairwise

from tree_sitter import Node

from cartographer.languages.documentation import comment_text
from cartographer.languages.javascript import jsdoc
from cartographer.languages.javascript.expressions import ANY_ENTRY
from cartographer.languages.javascript.keys import DEFAULT
from cartographer.languages.javascript.statements import Statements
from cartographer.languages.lowering import lowers
from cartographer.languages.syntax import end_line, first, line, parts, text
from cartographer.records.expressions import (
    Attribute,
    Defined,
    Either,
    Expression,
    Imported,
    Name,
    Result,
)
from cartographer.records.facts import Class, Facts, Function, ImportFact, Mark, Namespace

_FILE_TAG = re.compile(r"@file(overview)? ")
_EXPORTS = ("exports", "module.exports")


class ModuleLowering(Statements):
    def __init__(self, grammar: str, source: bytes) -> None:
        self.grammar = grammar
        super().__init__(source)
        self.body = Namespace(0, {})
        self.scopes.append(self.body)
        self.scope = self.top = len(self.scopes) - 1
        self._exporter = 0
        self._is_commonjs = False
        for name, module, member in jsdoc.type_imports(source):
            self.bind(name, self.import_(ImportFact(module, member, 1, implied=True)))

    def run(self, root: Node) -> Facts:
        self.module.doc = _file_comment(root)
        if root.child_count and root.children[0].type == "hash_bang_line":
            self.facts.marks.append(Mark("program", 0, 1, "shebang"))
        facts = super().run(root)
        for name, value in self.assigned:
            if variable := self.variable_of(name):
                variable.values.append(value)
        for name, holder in self.held:
            self.give_this(name, holder)
        self.complete_mixins()
        self.complete_exports()
        self.settle_wrappers()
        return facts

    # Imports

    @lowers("import_statement")
    def import_statement(self, node: Node) -> None:
        clause = first(node, "import_clause", "import_require_clause")
        source = node.child_by_field_name("source") or first(clause, "string")
        if source is None:
            return
        type_only, before = first(node, "type") is not None, len(self.facts.imports)
        for item in parts(clause):
            if item.type == "identifier":
                self.bind(self.text(item), self.import_from(source, DEFAULT, type_only=type_only))
            elif item.type == "namespace_import":
                whole = self.import_from(source, "", type_only=type_only)
                self.bind(self.text(first(item, "identifier")), whole)
            elif item.type == "named_imports":
                for member, alias, is_type in _specifiers(item):
                    imported = self.import_from(source, member, type_only=type_only or is_type)
                    self.bind(alias, imported)
        if len(self.facts.imports) == before:
            self.import_from(source, "", type_only=type_only)

    # Exports

    @lowers("export_statement")
    def export_statement(self, node: Node) -> None:
        if declaration := node.child_by_field_name("declaration"):
            self._export_declaration(node, declaration)
            return
        source, type_only = node.child_by_field_name("source"), first(node, "type") is not None
        if clause := first(node, "export_clause"):
            for member, alias, is_type in _specifiers(clause):
                if source is None:
                    self.export(alias, Name(member, self.scope))
                else:
                    imported = self.import_from(source, member, type_only=type_only or is_type)
                    self.export(alias, imported)
        elif source is not None:
            whole = self.import_from(source, "", type_only=type_only)
            if named := parts(first(node, "namespace_export")):
                self.export(self.text(named[0]), whole)
            else:
                self.module.reexports.append(whole)
        elif first(node, "=", DEFAULT) and (operands := parts(node)):
            value = self.named(operands[-1], DEFAULT)
            self.apply_decorators(value, node.children_by_field_name("decorator"))
            self._is_commonjs |= first(node, "=") is not None
            self.export(DEFAULT, value)

    def _export_declaration(self, node: Node, declaration: Node) -> None:
        self.apply_decorators(self.visit(declaration), node.children_by_field_name("decorator"))
        if declaration.type == "ambient_declaration":
            declaration = (parts(declaration) or [declaration])[0]
        own, is_default = declaration.child_by_field_name("name"), first(node, DEFAULT)
        targets = (
            [own] if own else [each.child_by_field_name("name") for each in parts(declaration)]
        )
        for target in targets:
            for name in _bound_names(target):
                self.export(DEFAULT if is_default else name, Name(name, self.scope))

    def export(self, name: str, value: Expression | None) -> None:
        values = self.bind(name, scope=self._exporter).values
        if value is not None and value not in values:
            values.append(value)

    @lowers("internal_module", "module")
    def namespace(self, node: Node) -> None:
        """A TypeScript namespace, which has its exports and its own names as a file does."""
        name, body = self.field_text(node, "name"), node.child_by_field_name("body")
        outer = self._exporter
        with self.enter(Namespace(self.scope, {})) as defined:
            self._exporter = defined.scope
            with self.enter(Namespace(self.scope, {})):
                self.visit_all(parts(body))
        self._exporter = outer
        head, *rest = name.split(".")
        for inner in reversed(rest):
            with self.enter(Namespace(self.scope, {})) as around:
                self.bind(inner, defined)
            defined = around
        self.bind(head, defined)

    def assign_member(self, left: Node, right: Node) -> Expression | None:
        owner = self.text(left.children[0])
        if owner in _EXPORTS:
            name = self.key(parts(left)[-1])
            value = self.named(right, name)
            self.give_this(value, Defined(0))
        elif owner == "module" and self.text(left) in _EXPORTS:
            name, value = DEFAULT, self.named(right, "" if right.type == "object" else DEFAULT)
        else:
            return super().assign_member(left, right)
        self._is_commonjs = True
        self.export(name, value)
        return value

    def complete_exports(self) -> None:
        exports = self.module.variables
        if self._is_commonjs:
            default = self.bind(DEFAULT, scope=0)
            if len(exports) > 1:
                default.values.append(Defined(0))
            self.bind("exports", Attribute(Defined(0), DEFAULT), scope=self.top)
            for value in list(default.values):
                self._export_members(value)
        for name, variable in exports.items():
            for value in variable.values:
                for each in self._values_behind(value):
                    if definition := self.definition(each):
                        definition.public = True
            # An export is no name inside its own file.
            if name not in self.body.variables:
                self.bind(name, scope=self.top)

    def _export_members(self, assigned: Expression) -> None:
        """What `module.exports` holds can also be imported by name."""
        for value in self._values_behind(assigned):
            if type(value) is Imported:
                fact = self.facts.imports[value.index]
                whole = ImportFact(fact.module, "", fact.line, implied=True)
                self.module.reexports.append(self.import_(whole))
            self._export_literal(self.definition(value), only_getters=False)
            if call := _call_in(value):
                # A helper may merge lazy exports into a function, but other options are its own.
                for argument in self.site(call).arguments:
                    self._export_literal(self.definition(argument), only_getters=True)

    def _export_literal(self, literal: Class | Function | None, *, only_getters: bool) -> None:
        """Export an object's members. A getter stands for what it returns."""
        if type(literal) is not Class or literal.kind != "object":
            return
        for name, variable in literal.variables.items():
            for member in variable.values if name not in (ANY_ENTRY, DEFAULT) else ():
                getter = self.definition(member)
                if type(getter) is Function and getter.kind == "getter":
                    for returned in getter.returns.values:
                        self.export(name, returned)
                elif not only_getters:
                    self.export(name, member)

    def _values_behind(self, value: Expression) -> list[Expression]:
        """An expression, or what it holds if it is a variable of this file."""
        variable = self.variable_of(value) if type(value) is Name else None
        return variable.values if variable else [value]


def _call_in(value: Expression) -> Result | None:
    """A call comes last, after the function that it may hand back."""
    last = value.options[-1] if type(value) is Either else value
    return last if type(last) is Result else None


def _specifiers(clause: Node) -> list[tuple[str, str, bool]]:
    """Each `name as alias` in braces, and whether it is marked as a type."""
    listed = []
    for item in parts(clause):
        name, alias = item.child_by_field_name("name"), item.child_by_field_name("alias")
        is_type = item.child_count > 1 and item.children[0].type == "type"
        listed.append((text(name).strip("'\""), text(alias or name).strip("'\""), is_type))
    return listed


def _bound_names(pattern: Node | None) -> list[str]:
    names, pending = [], [pattern] if pattern else []
    while pending:
        node = pending.pop()
        if node.type.endswith("_pattern") and node.named_child_count:
            inner = node.child_by_field_name("left") or node.child_by_field_name("value")
            pending += [inner] if inner else parts(node)
        elif not node.is_extra:
            names.append(text(node).partition(".")[0])
    return names


def _file_comment(root: Node) -> str:
    """An opening comment, unless it stands directly above a definition and so describes that."""
    lines: list[str] = []
    for node, after in pairwise(root.children):
        if node.type == "comment":
            lines.append(_FILE_TAG.sub("", text(node)))
            if line(after) > end_line(node) + 1 or after.type == "import_statement":
                if doc := comment_text("\n".join(lines)):
                    return doc
                lines = []
        elif node.type != "hash_bang_line" and not text(node).startswith("use ", 1):
            break
    return ""
