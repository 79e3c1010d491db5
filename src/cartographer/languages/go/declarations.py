"""Go's packages, imports, types and functions."""

import re
from functools import lru_cache

from tree_sitter import Node

from cartographer.languages.documentation import comment_above
from cartographer.languages.locals import OrderedLowering
from cartographer.languages.lowering import lowers
from cartographer.languages.syntax import end_line, first, line, parts, text
from cartographer.records.expressions import (
    Alias,
    Applied,
    Attribute,
    Defined,
    Expression,
    Imported,
    Name,
    Receiver,
    Signature,
    Tuple,
    TypeParameter,
    either,
    last_name,
)
from cartographer.records.facts import Class, Function, FunctionKind, ImportFact, Mark, Parameter

SLICE, MAP, CHANNEL = Name("tuple", 0), Name("mapping", 0), Name("channel", 0)

_BUILT_IN_TYPES = (
    "any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32"
    " int64 rune string uint uint8 uint16 uint32 uint64 uintptr"
)
BUILT_IN_TYPES = {name: Name(name, 0) for name in _BUILT_IN_TYPES.split()}

# By custom, `go-yaml`, `yaml-go`, `yaml.v3` and `yaml/v3` are all the package `yaml`.
_PACKAGE_NAME = re.compile(r"(?:go-)?([^/]+?)(?:[-.]go)?(?:[./]v(?:[2-9]|\d\d+)|\.v[01])?$")
_WORD = re.compile(r"\w+")
_TEST_NAME = re.compile(r"(Test|Benchmark|Fuzz)(?![a-z])")


class Declarations(OrderedLowering):
    def __init__(self) -> None:
        super().__init__()
        # The names that stand before a dot without being declared in a function.
        self.qualifiers: dict[str, None] = {}
        self._guessed_imports: dict[str, Imported] = {}
        self._extensions: dict[str, int] = {}
        self._declarations: list[Node] = []

    @lowers("source_file")
    def _file(self, node: Node) -> None:
        self._declarations = node.children
        self.visit_all(node.named_children)
        self._bind_misnamed_imports()

    @lowers("package_clause")
    def _package(self, node: Node) -> None:
        self.module.shared = self.text(first(node, "package_identifier"))
        self.module.doc = comment_above(node)

    @lowers("import_spec")
    def _import(self, node: Node) -> None:
        path = self.field_text(node, "path")[1:-1]
        imported = self.import_(ImportFact(path, "", line(node)))
        name = self.field_text(node, "name")
        if not name and (name := _guessed_name(path)):
            self._guessed_imports[name] = imported
        if name == ".":
            self.module.wildcards.append(imported)
        else:
            self.bind(name, imported).private = True

    def _bind_misnamed_imports(self) -> None:
        """Go rejects an unused import, so one that looks unused is named unlike its folder."""
        unused = [
            each for name, each in self._guessed_imports.items() if name not in self.qualifiers
        ]
        if unused:
            with self.enter(Class(0, {}, "", 1, 1)) as names:
                for qualifier in self.qualifiers:
                    self.bind(qualifier, either(*unused))
            self.module.wildcards.append(names)

    def define(self, name: str, value: Expression | None, type_: Expression | None = None) -> None:
        """Declare a name in a function or in the package."""
        if name == "_":
            return
        if self.scope:
            self.declare(name, value, type_)
        else:
            self.bind(name, value, type_)

    # Types

    @lowers("identifier", "type_identifier")
    def _identifier(self, node: Node) -> Name:
        word = self.text(node)
        name = self.visible.get(word) or BUILT_IN_TYPES.get(word)
        if name is None:
            name = Name(word, 0)
            self.mention(name, node)
        return name

    @lowers("qualified_type")
    def _qualified_type(self, node: Node) -> Attribute:
        package = self.field_text(node, "package")
        self.qualifiers[package] = None
        member = Attribute(Name(package, 0), self.field_text(node, "name"))
        self.mention(member, node)
        return member

    @lowers(
        *("pointer_type", "parenthesized_type", "negated_type", "type_elem", "type_constraint"),
        *("parenthesized_expression", "literal_element", "variadic_argument"),
    )
    def _wrapper(self, node: Node) -> Expression | None:
        inner = self.visit_all(node.named_children)
        return inner[0] if len(inner) == 1 else None

    @lowers("generic_type")
    def _generic_type(self, node: Node) -> Applied:
        arguments = self.visit_all(parts(node.child_by_field_name("type_arguments")))
        return Applied(self.field(node, "type"), tuple(arguments))

    @lowers("slice_type", "array_type", "implicit_length_array_type")
    def _slice_type(self, node: Node) -> Applied:
        return Applied(SLICE, (self.field(node, "element"),))

    @lowers("map_type")
    def _map_type(self, node: Node) -> Applied:
        return Applied(MAP, (self.field(node, "key"), self.field(node, "value")))

    @lowers("channel_type")
    def _channel_type(self, node: Node) -> Applied:
        return Applied(CHANNEL, (self.field(node, "value"),))

    @lowers("function_type")
    def _function_type(self, node: Node) -> Signature:
        parameters = self._parameters(node.child_by_field_name("parameters"))
        return Signature(tuple([type_ for _, type_ in parameters]), _together(self._results(node)))

    @lowers("struct_type", "interface_type")
    def _anonymous_type(self, node: Node) -> Defined | None:
        if not parts(first(node, "field_declaration_list") or node):
            return None
        cls = Class(self.scope, {}, "", line(node), end_line(node))
        with self.enter(cls) as defined:
            self._members(cls, node)
        return defined

    @lowers("type_spec", "type_alias")
    def _named_type(self, node: Node) -> None:
        name, body = self.field_text(node, "name"), node.child_by_field_name("type")
        if body is None:
            return
        # Functions flow through an alias, so a function type is a class only to hold methods.
        is_signature = body.type == "function_type" and not self._has_methods(name)
        if node.type == "type_alias" or is_signature:
            with self.braces():
                parameters = self._type_parameters(node)
                alias = Alias(self.visit(body), tuple(parameters))
            self.define(name, alias)
            return
        doc = comment_above(node) or comment_above(node.parent or node)
        cls = Class(self.scope, {}, name, line(node), end_line(node), doc, name[:1].isupper())
        inside = self.enter(cls)
        self.define(name, Defined(len(self.scopes) - 1))
        with self.braces(), inside:
            cls.type_parameters = self._type_parameters(node)
            self._members(cls, body)

    def _has_methods(self, name: str) -> bool:
        return any(_receiver_name(each) == name for each in self._declarations)

    def _members(self, cls: Class, body: Node) -> None:
        if body.type == "struct_type":
            for field in parts(first(body, "field_declaration_list")):
                self._field(cls, field)
        elif body.type == "interface_type":
            cls.kind = "protocol"
            cls.bases = [base for base in self.visit_all(body.named_children) if base]
        elif isinstance(underlying := self.visit(body), Signature):
            self.bind("<call>", declared=underlying)
        elif underlying is not None:
            cls.bases = [underlying]

    def _field(self, cls: Class, node: Node) -> None:
        type_ = self.field(node, "type")
        names = [self.text(name) for name in node.children_by_field_name("name")]
        if not names and type_ is not None:
            cls.bases.append(type_)
            names = [last_name(type_)]
        for name in names:
            self.bind(name, declared=type_ or BUILT_IN_TYPES["any"])

    def _type_parameters(self, node: Node) -> list[str]:
        names = []
        for group in parts(node.child_by_field_name("type_parameters")):
            bound = self.field(group, "type")
            for name in map(self.text, group.children_by_field_name("name")):
                self.declare(name, TypeParameter(name, bound))
                names.append(name)
        return names

    # Functions

    @lowers("function_declaration")
    def _function_declaration(self, node: Node) -> None:
        self._function(node, "function")

    @lowers("func_literal")
    def _function_literal(self, node: Node) -> Defined:
        return self._function(node, "function")

    @lowers("method_elem")
    def _interface_method(self, node: Node) -> None:
        self._function(node, "method")

    @lowers("method_declaration")
    def _method(self, node: Node) -> None:
        owner = _receiver_name(node)
        if owner not in self._extensions:
            self._extensions[owner] = len(self.scopes)
            extension = Class(0, {}, owner, line(node), end_line(node), kind="extension")
            extension.extends = Name(owner, 0)
            self.scopes.append(extension)
            self.mention(extension.extends, node)
        outer, self.scope = self.scope, self._extensions[owner]
        self._function(node, "method")
        self.scope = outer

    def _function(self, node: Node, kind: FunctionKind) -> Defined:
        name = self.field_text(node, "name")
        function = Function(self.scope, {}, name, line(node), end_line(node), kind=kind)
        if name:
            self.bind(name, Defined(len(self.scopes)))
            function.doc, function.public = comment_above(node), name[0].isupper()
            function.abstract = node.type == "method_elem"
            function.explicit_receiver = kind == "method"
        listed = node.child_by_field_name("parameters")
        function.test = bool(_TEST_NAME.match(name)) and "*testing." in self.text(listed)
        with self.braces(), self.enter(function) as defined:
            self._type_parameters(node)
            self._declare_receiver(node, Receiver(function.parent))
            for parameter, type_ in self._parameters(listed):
                self.declare_parameter(parameter, type_)
            results = self._results(node)
            function.returns.declared = _together(results)
            for result, type_ in results:
                if not result.name.startswith("_"):
                    self.define(result.name, None, type_)
            self.field(node, "body")
        # Middleware takes a third parameter or returns an error, so no server calls it.
        is_handler = name == "ServeHTTP" and len(function.parameters) == 2 and not results
        if is_handler and node.type == "method_declaration":
            self.facts.marks.append(Mark("application", defined.scope, function.line, "net/http"))
        return defined

    def _declare_receiver(self, method: Node, value: Receiver) -> None:
        for receiver in parts(method.child_by_field_name("receiver")):
            for name in _WORD.findall(self.field_text(receiver, "type"))[1:]:
                self.declare(name, TypeParameter(name))
            self.define(self.field_text(receiver, "name"), value)

    def _parameters(self, node: Node | None) -> list[tuple[Parameter, Expression | None]]:
        found: list[tuple[Parameter, Expression | None]] = []
        for group in parts(node):
            type_ = self.field(group, "type")
            is_variadic = group.type == "variadic_parameter_declaration"
            if is_variadic:
                type_ = Applied(SLICE, (type_,))
            for name in [self.text(each) for each in group.children_by_field_name("name")] or ["_"]:
                unique = f"_{len(found) + 1}" if name == "_" else name
                found.append((Parameter(unique, variadic=is_variadic), type_))
        return found

    def _results(self, node: Node) -> list[tuple[Parameter, Expression | None]]:
        result = node.child_by_field_name("result")
        if result is None or result.type == "parameter_list":
            return self._parameters(result)
        return [(Parameter("_"), self.visit(result))]


@lru_cache(maxsize=4096)
def _guessed_name(path: str) -> str:
    guess = _PACKAGE_NAME.search(path)
    return guess[1] if guess else ""


def _together(results: list[tuple[Parameter, Expression | None]]) -> Expression | None:
    types = tuple([type_ for _, type_ in results])
    return Tuple(types) if len(types) > 1 else next(iter(types), None)


def _receiver_name(method: Node) -> str:
    receivers = parts(method.child_by_field_name("receiver"))
    type_ = text(receivers[0].child_by_field_name("type")) if receivers else ""
    return type_.partition("[")[0].strip("*() ")
