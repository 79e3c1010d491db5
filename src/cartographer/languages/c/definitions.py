"""C's declarations: functions, variables, structs, typedefs and macros."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from cartographer.languages.c.declarators import Declarator, read_declarator
from cartographer.languages.c.expressions import (
    CHARACTERS,
    NUMBER,
    VOID,
    Expressions,
    may_be_object,
)
from cartographer.languages.c.macros import Macro, as_functions
from cartographer.languages.c.preprocessor import Source
from cartographer.languages.c.recovery import is_derailed, parse_in_pieces
from cartographer.languages.documentation import comment_text
from cartographer.languages.lowering import lowers
from cartographer.languages.syntax import end_line, line, parse
from cartographer.records.expressions import (
    Alias,
    Attribute,
    Defined,
    Expression,
    Name,
    Signature,
)
from cartographer.records.facts import (
    NO_SCOPE,
    Class,
    Facts,
    Function,
    ImportFact,
    Mark,
    Parameter,
    Variable,
)

# The name under which every file pools what is not `static`.
GLOBAL = "::"
_MAINS = frozenset({"main", "wmain", "_tmain", "WinMain", "wWinMain"})
# Where a kernel or firmware starts. Unlike `main`, these are called by the project's own code.
_FREESTANDING = frozenset({"start_kernel", "kmain", "kernel_main", "app_main", "Reset_Handler"})
# Words that only a broken parse makes into a function's name.
_NOT_NAMES = frozenset({"", "if", "for", "while", "switch", "return", "sizeof", "else", "catch"})
_RULER = re.compile(r"[*=/-]{5,}")
_LICENCE = re.compile(r"copyright|licen[sc]e|warrant|redistribut|permission", re.IGNORECASE)


class Definitions(Expressions):
    grammar = "c"

    def __init__(self, source: Source, *, is_header: bool) -> None:
        super().__init__()
        self.source, self.is_header = source, is_header
        self.module.shared = GLOBAL
        # The namespace or class that definitions join, and whether other files can see them.
        self.home = 0
        self.is_hidden = False
        self.in_function = False
        self._definitions = Counter(macro.name for macro in source.macros)
        self._statics: set[str] = set()
        self._macro_names: set[str] = set()
        # What a header offers its users, by qualified name.
        self.offered: dict[str, Expression] = {}
        self._prototypes: set[str] = set()

    def lower(self) -> Facts:
        code = self.source.code
        for include in self.source.includes:
            is_conditional = include.line in self.source.conditional
            self.import_(ImportFact(include.spelling, "", include.line, conditional=is_conditional))
        self._define_macros()
        facts = self.run(parse(self.grammar, code[1:].encode()))
        # An unknown macro can trip the grammar anywhere, but it leaves the braces matched.
        facts.has_errors = facts.has_errors and code.count("{") != code.count("}")
        self.module.doc = self._file_comment()
        if self.is_header:
            self._export()
        return facts

    @lowers("translation_unit")
    def translation_unit(self, node: Node) -> None:
        """Where an error made one function swallow the next, each is parsed on its own."""
        if not is_derailed(node):
            self.walk(node)
            return
        for root in parse_in_pieces(self.grammar, self.source.code[1:]):
            with self.reading(root):
                self.walk(root)

    def _file_comment(self) -> str:
        code = self.source.code
        first_line = code.count("\n", 0, len(code) - len(code.lstrip()))
        first_line = min(first_line, self.source.first_directive or first_line)
        for index, (last_line, comment) in enumerate(self.source.comments.items()):
            if last_line >= first_line:
                break
            is_attached = last_line == first_line - 1 and (index or not self.source.first_directive)
            # A licence often shares its comment with the description, across a ruled line.
            for section in () if is_attached else _RULER.split(comment):
                if not _LICENCE.search(section) and (summary := comment_text(section)):
                    return summary
        return ""

    def doc_above(self, first_line: int) -> str:
        comment = self.source.comments.get(first_line - 1)
        return comment_text(_RULER.sub("", comment)) if comment else ""

    # What other files see

    def offer(self, name: str) -> None:
        if self.is_header and self.home == 0:
            self.offered[name] = Attribute(Defined(0), name)

    def _export(self) -> None:
        """Let a header stand for the definitions of what it declares, wherever they are."""
        variables = self.module.variables
        self.module.exported = list(self.offered)
        for name, value in self.offered.items():
            # A macro or static namesake of a prototype is the stub for a feature that is off.
            is_stub = name in self._prototypes and (
                name in self._statics or name in self._macro_names
            )
            if is_stub or name not in variables:
                self.bind(name, value, scope=0).private = True

    def define(
        self, name: str, value: Expression | None, declared: Expression | None = None
    ) -> Variable:
        variable = self.bind(name, value, declared, self.home)
        variable.private = not self.is_header and (self.is_hidden or name in self._statics)
        variable.needs_include = self.grammar == "c" and name in self._statics
        return variable

    def note_storage(self, node: Node, name: str) -> None:
        if type(self.scopes[self.home]) is not Class and has_storage(node, b"static"):
            self._statics.add(name)

    # Macros

    def _define_macros(self) -> None:
        functions = {macro.line: macro for macro in self.source.macros if macro.is_code}
        for macro in self.source.macros:
            if macro.parameters is None:
                self._bind_macro(macro, Name(macro.body, 0))
            elif not macro.is_code and self._is_always_defined(macro):
                self._bind_macro(macro, None)
        if functions:
            root = parse(self.grammar, as_functions(list(functions.values())).encode())
            with self.reading(root) as nodes:
                for node in nodes:
                    if found := functions.pop(line(node), None):
                        self._define_macro(found, node.child_by_field_name("body"))

    def _define_macro(self, macro: Macro, body: Node | None) -> None:
        # One that only reaches into an object is no step of the program, and so has no name.
        name = macro.name if macro.calls_something else ""
        last_line = macro.line + macro.body.count("\n")
        function = Function(0, {}, name, macro.line, last_line, self.doc_above(macro.line))
        function.public = self.is_header
        with self.inside_function(function) as defined:
            for parameter in macro.parameters or ():
                self.declare_parameter(Parameter(parameter, optional=True), None)
            self.visit(body)
        self._bind_macro(macro, defined)

    def _bind_macro(self, macro: Macro, value: Expression | None) -> None:
        # A function of the same name, in another branch of an `#if`, may yet be public.
        is_private = not self.is_header or macro.replaces_system_function
        variable = self.bind(macro.name, value)
        variable.private = is_private
        variable.needs_include = self._is_always_defined(macro)
        self._macro_names.add(macro.name)

    def _is_always_defined(self, macro: Macro) -> bool:
        """One that is defined twice is taken to be so in both branches of an `#if`."""
        return macro.line not in self.source.conditional or self._definitions[macro.name] > 1

    # Functions

    @contextmanager
    def inside_function(self, function: Function) -> Iterator[Defined]:
        outer = self.in_function, self.visible
        self.in_function, self.visible = True, self.visible.copy()
        with self.enter(function) as defined:
            yield defined
        self.in_function, self.visible = outer

    @lowers("function_definition")
    def function_definition(self, node: Node) -> None:
        declarator = read_declarator(node.child_by_field_name("declarator"))
        is_named = declarator.function is not None and self.text(declarator.name) not in _NOT_NAMES
        if is_named and not self.in_function:
            self.define_function(node, declarator)
        else:
            # Inside a function, this is a macro that loops, as in `for_each(item) { ... }`.
            self.field(node, "body")

    def define_function(self, node: Node, declarator: Declarator) -> None:
        name = self.text(declarator.name)
        self.note_storage(node, name)
        function, defined = self.function(node, declarator, name)
        variable = self.define(name, defined)
        function.public = not variable.private
        is_main = name in _MAINS and self.home == 0
        if is_main or (name in _FREESTANDING and self.home == 0 and function.public):
            is_optional = any(function.line in lines for lines in self.source.optional)
            detail = f"{name}, guarded by #if" if is_optional else name
            self.facts.marks.append(Mark("program", defined.scope, function.line, detail))
        if is_main:
            variable.private = True
        else:
            self.offer(name)

    def function(self, node: Node, declarator: Declarator, name: str) -> tuple[Function, Defined]:
        first_line = line(declarator.name or node)
        doc = self.doc_above(self.first_line(node))
        function = Function(self.scope, {}, name, first_line, end_line(node), doc)
        with self.inside_function(function) as defined:
            function.returns.declared = self.field(node, "type")
            self.signature(function, declarator.function)
            self.function_body(node)
        if function.returns.declared is NUMBER:
            function.returns.values.clear()
        return function, defined

    def first_line(self, node: Node) -> int:
        return line(node)

    def function_body(self, node: Node) -> None:
        self.field(node, "body")

    def signature(self, function: Function, node: Node | None) -> None:
        listed = node.child_by_field_name("parameters") if node else None
        for index, each in enumerate(listed.children if listed else ()):
            kind = each.type
            if kind in ("(", ",", ")"):
                continue
            if kind in ("...", "variadic_parameter"):
                self.declare_parameter(Parameter("...", variadic=True), VOID)
            elif kind == "identifier":
                self.declare_parameter(Parameter(self.text(each)), VOID)
            elif kind.endswith("parameter_declaration") and self.text(each) != "void":
                declarator = read_declarator(each.child_by_field_id(self.field_ids["declarator"]))
                name = self.text(declarator.name) or f"_{index // 2}"
                parameter = Parameter(name, variadic=kind.startswith("variadic"))
                self.declare_parameter(parameter, type_of(declarator, self.field(each, "type")))

    # Variables

    @lowers("declaration")
    def declaration(self, node: Node) -> None:
        stated = self.field(node, "type")
        for each in node.children_by_field_id(self.field_ids["declarator"]):
            declarator = read_declarator(each)
            declarator.value = declarator.value or node.child_by_field_id(self.field_ids["value"])
            if self.in_function:
                self.declare_local(declarator, stated)
            elif declarator.function is not None:
                self.prototype(node, declarator)
            elif declarator.value is not None or not has_storage(node, b"extern"):
                self._declare_global(node, declarator, stated)

    def prototype(self, node: Node, declarator: Declarator) -> None:
        name = self.text(declarator.name)
        self.note_storage(node, name)
        if not has_storage(node, b"static"):
            self._prototypes.add(name)
            self.offer(name)

    def declare_local(self, declarator: Declarator, stated: Expression | None) -> None:
        if declarator.function is None:
            name, value = self.text(declarator.name), self.value_of(declarator, stated)
            self.declare_typed(name, value, type_of(declarator, stated))

    def declare_typed(
        self, name: str, value: Expression | None, declared: Expression | None
    ) -> None:
        if declared is NUMBER or declared is CHARACTERS:
            # Most locals are numbers or text. They lead nowhere, so only their spelling is kept.
            self.visible[name] = Name(name, NO_SCOPE)
        else:
            self.declare(name, value, declared)

    def _declare_global(
        self, node: Node, declarator: Declarator, stated: Expression | None
    ) -> None:
        name, declared = self.text(declarator.name), type_of(declarator, stated)
        value = self.value_of(declarator, stated)
        self.note_storage(node, name)
        variable = self.define(name, value, declared)
        if not variable.private and declared not in (NUMBER, CHARACTERS) and self.home == 0:
            # Reading it as a member is what brings in the values that other files assign.
            variable.values.append(Attribute(Defined(0), name))

    def value_of(self, declarator: Declarator, stated: Expression | None) -> Expression | None:
        declared = type_of(declarator, stated)
        value = self.initial_value(declarator.value, declared, declarator.dimensions)
        return value if may_be_object(value) and declared not in (NUMBER, CHARACTERS) else None

    # Types

    @lowers("type_definition")
    def type_definition(self, node: Node) -> None:
        declarators = [read_declarator(each) for each in node.children_by_field_name("declarator")]
        stated = self.field(node, "type")
        for declarator in declarators:
            name = self.text(declarator.name)
            struct = self.scopes[stated.scope] if type(stated) is Defined else None
            if type(struct) is Class and not struct.name:
                struct.name, struct.doc = name, self.doc_above(line(node))
                self.define_type(name, stated)
            elif name != (struct.name if type(struct) is Class else _plain_name(stated)):
                self.define_type(name, Alias(type_of(declarator, stated)))

    def define_type(self, name: str, value: Expression | None) -> None:
        if self.in_function:
            self.bind(name, value, scope=self.outer).private = True
        else:
            self.define(name, value)

    @lowers("struct_specifier", "union_specifier")
    def struct(self, node: Node) -> Expression | None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if body is None:
            return self.visit(name)
        doc = self.doc_above(line(node))
        struct = Class(0, {}, self.text(name), line(node), end_line(node), doc, self.is_header)
        with self.enter(struct) as defined:
            self.visit(body)
        if name is not None:
            self.define_type(struct.name, defined)
        return defined

    @lowers("field_declaration")
    def field_declaration(self, node: Node) -> None:
        stated = self.field(node, "type")
        declarators = node.children_by_field_name("declarator")
        for each in declarators:
            self.declare_field(node, read_declarator(each), stated)
        inner = self.scopes[stated.scope] if type(stated) is Defined else None
        if not declarators and type(inner) is Class and not inner.name:
            # The members of an anonymous union or struct are those of the one around it.
            for name, variable in inner.variables.items():
                self.bind(name, None, variable.declared)

    def declare_field(self, node: Node, declarator: Declarator, stated: Expression | None) -> None:
        # Every field needs a type, since initializers fill the typed ones in order.
        self.bind(self.text(declarator.name), None, type_of(declarator, stated) or VOID)


def type_of(declarator: Declarator, stated: Expression | None) -> Expression | None:
    return Signature((), stated) if declarator.is_callable else stated


def has_storage(node: Node, keyword: bytes) -> bool:
    for child in node.named_children:
        if child.type == "storage_class_specifier" and child.text == keyword:
            return True
    return False


def _plain_name(stated: Expression | None) -> str:
    return stated.name if type(stated) is Name else ""
