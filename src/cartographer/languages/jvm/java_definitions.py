"""Java's packages, imports, classes and methods."""

from tree_sitter import Node

from cartographer.languages.jvm.declarations import Annotation
from cartographer.languages.jvm.java_expressions import JavaExpressions
from cartographer.languages.lowering import lowers
from cartographer.languages.nominal.definitions import CONSTRUCTOR, TypeParameters
from cartographer.languages.nominal.statements import CALLED, array_of
from cartographer.languages.syntax import first, parts, text
from cartographer.records.expressions import Attribute, Defined, Expression, last_name
from cartographer.records.facts import Class, FunctionKind, Parameter

_INTERFACES = ("interface_declaration", "annotation_type_declaration")
# Lombok writes a getter for each field of a class that has one of these.
_WITH_GETTERS = frozenset({"Data", "Getter", "Value"})


class JavaLowering(JavaExpressions):
    grammar = "java"

    @lowers("package_declaration")
    def package(self, node: Node) -> None:
        self.module.shared = ".".join(self._words(first(node, "scoped_identifier", "identifier")))

    @lowers("import_declaration")
    def import_declaration(self, node: Node) -> None:
        pieces = {child.type: child for child in node.children}
        qualified = pieces.get("scoped_identifier") or pieces.get("identifier")
        *owner, name = words = self._words(qualified)
        if "asterisk" in pieces:
            self.module.wildcards.append(self.imported(words, node))
        elif "static" in pieces:
            holder = self.imported(owner, node)
            for key in (name, name + CALLED):
                self.bind_import(key, Attribute(holder, key))
        else:
            self.bind_import(name, self.imported(words, node))

    def _words(self, qualified: Node | None) -> list[str]:
        return "".join(self.text(qualified).split()).split(".")

    @lowers("module_declaration", "modifiers", "annotation", "marker_annotation")
    def skipped(self, node: Node) -> None:
        return None

    # Classes

    @lowers("class_declaration", "enum_declaration", "record_declaration", *_INTERFACES)
    def class_(self, node: Node) -> None:
        home, (modifiers, annotations) = self.scope, self._modifiers(node)
        definition = self.new_class(node, node.child_by_field_name("name"), _generic(node))
        definition.kind = "interface" if node.type in _INTERFACES else "class"
        definition.public = self._is_public(modifiers, home)
        definition.abstract = "abstract" in modifiers
        interfaces = first(first(node, "super_interfaces", "extends_interfaces"), "type_list")
        bases = [self.field(node, "superclass"), *self.types(interfaces)]
        definition.bases = [base for base in bases if base]
        with self.enter(definition) as defined:
            for component in parts(node.child_by_field_name("parameters")):
                parameter, declared = self._parameter(component)
                self.bind(parameter.name, declared=declared)
            self.members(parts(node.child_by_field_name("body")))
            if node.type == "record_declaration":
                self._add_accessors(definition, "", node)
            elif any(last_name(each.type) in _WITH_GETTERS for each in annotations):
                self._add_accessors(definition, "get", node)
        self.close_class(definition, defined, home)
        self.annotate(defined, annotations)

    def _add_accessors(self, definition: Class, prefix: str, node: Node) -> None:
        for name, field in list(definition.variables.items()):
            accessor = prefix + name[:1].upper() + name[1:] if prefix else name
            if field.declared and accessor + CALLED not in definition.variables:
                self.bind_accessor(accessor, field.declared, node)

    @lowers("enum_body_declarations")
    def enum_members(self, node: Node) -> None:
        self.members(node.named_children)

    @lowers("enum_constant")
    def enum_constant(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        self.add_constant(node, name, self.arguments(node), node.child_by_field_name("body"))

    # Methods

    @lowers("method_declaration", "annotation_type_element_declaration")
    def method(self, node: Node) -> None:
        self._function(node, "method")

    @lowers("constructor_declaration", "compact_constructor_declaration")
    def constructor(self, node: Node) -> None:
        self._function(node, "constructor")

    def _function(self, node: Node, kind: FunctionKind) -> None:
        (modifiers, annotations), body = self._modifiers(node), node.child_by_field_name("body")
        is_constructor = kind == "constructor"
        kind = "static" if "static" in modifiers else kind
        function = self.new_function(node, node.child_by_field_name("name"), kind)
        function.public = self._is_public(modifiers, self.scope)
        function.final = kind == "static" or "private" in modifiers
        function.abstract = body is None and "native" not in modifiers
        with self.enter(function) as defined:
            self.bind_type_parameters(_generic(node))
            self._parameters(node.child_by_field_name("parameters"))
            function.returns.declared = self.field(node, "type")
            self.visit(body)
        self.bind(CONSTRUCTOR if is_constructor else function.name + CALLED, defined)
        self.annotate(defined, annotations)
        is_launchable = function.kind in ("static", "function") and "private" not in modifiers
        if function.name == "main" and is_launchable and len(function.parameters) <= 1:
            self.mark_main(defined, function)

    @lowers("lambda_expression")
    def lambda_(self, node: Node) -> Defined:
        with self.enter(self.new_function(node, None, "function")) as defined:
            self._parameters(node.child_by_field_name("parameters"))
            self.give_back(self.field(node, "body"))
        return defined

    def _parameters(self, listed: Node | None) -> None:
        for node in [listed] if listed and listed.type == "identifier" else parts(listed):
            if node.type != "receiver_parameter":
                self.add_parameter(*self._parameter(node))

    def _parameter(self, node: Node) -> tuple[Parameter, Expression | None]:
        if node.type == "spread_parameter":
            element = next((part for part in parts(node) if part.type != "modifiers"), None)
            return Parameter(self.text(node.children[-1]), variadic=True), array_of(
                self.visit(element)
            )
        name = self.text(node.child_by_field_id(self.field_ids["name"]) or node)
        return Parameter(name), self.dimensioned(self.field(node, "type"), node)

    # Modifiers

    def _modifiers(self, node: Node) -> tuple[list[str], list[Annotation]]:
        head = node.child(0)
        keywords, annotations = [], []
        for modifier in head.children if head and head.type == "modifiers" else ():
            kind = modifier.type
            if "annotation" in kind:
                annotations.append(self._annotation(modifier))
            else:
                keywords.append(kind)
        return keywords, annotations

    def _annotation(self, node: Node) -> Annotation:
        annotation = Annotation(self.field(node, "name"), node, [], {})
        for argument in parts(node.child_by_field_name("arguments")):
            if key := argument.child_by_field_name("key"):
                annotation.keywords[self.text(key)] = self.field(argument, "value")
            else:
                annotation.arguments.append(self.visit(argument))
        return annotation

    def _is_public(self, modifiers: list[str], home: int) -> bool:
        holder = self.scopes[home]
        if type(holder) is Class and holder.kind == "interface":
            return "private" not in modifiers
        return "public" in modifiers or "protected" in modifiers


def _generic(node: Node) -> TypeParameters:
    listed = node.child_by_field_name("type_parameters")
    if listed is None:
        return ()
    return [
        (text(first(each, "type_identifier")), next(iter(parts(first(each, "type_bound"))), None))
        for each in parts(listed)
    ]
