"""Classes, their members, functions and attributes."""

import re

from tree_sitter import Node

from cartographer.languages.documentation import comment_above
from cartographer.languages.lowering import lowers
from cartographer.languages.php.frameworks import CONSOLE_COMMAND
from cartographer.languages.php.names import CALLED
from cartographer.languages.php.phpdoc import Tags, tags_above
from cartographer.languages.php.routes import Routes
from cartographer.languages.syntax import end_line, first, line, parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    Defined,
    Expression,
    Name,
    Text,
    TypeParameter,
    either,
    last_name,
)
from cartographer.records.facts import Block, Class, Facts, Function, Parameter

_ROUTE_ANNOTATION = re.compile(r'@Route\(\s*(?:path\s*=\s*)?"([^"]*)"([^@]*)')
_ANNOTATED_METHODS = re.compile(r'methods\s*=\s*(\{[^}]*\}|"\w+")')
# How Laravel and Symfony commands state their names.
_COMMAND_NAME = re.compile(
    rb"""(?:\$(?:signature|defaultName|name)\s*=\s*|>setName\(|AsCommand\(\s*(?:name:\s*)?)['"]([\w:-]+)"""
)


class PhpLowering(Routes):
    grammar = "php"

    def run(self, root: Node) -> Facts:
        facts = super().run(root)
        # A file is named for its first class, and documented there.
        self.module.doc = next((each.doc for each in self.scopes if type(each) is Class), "")
        return facts

    @lowers(
        "class_declaration",
        "interface_declaration",
        "trait_declaration",
        "enum_declaration",
        "anonymous_class",
    )
    def class_(self, node: Node) -> Defined:
        name, tags, outer = node.child_by_field_name("name"), tags_above(node), self.scope
        body = node.child_by_field_name("body")
        if tags.templates:
            self.scopes.append(Block(outer, {}))
            self.scope = len(self.scopes) - 1
            self._bind_templates(tags, node)
        definition = Class(self.scope, {}, self.text(name), line(name or node), end_line(node))
        definition.doc, definition.type_parameters = comment_above(node), list(tags.templates)
        definition.kind = "interface" if node.type == "interface_declaration" else "class"
        definition.abstract = first(node, "abstract_modifier") is not None
        definition.public = name is not None and "@internal" not in tags.comment
        # A trait's methods come before those of the parent class.
        clauses = [member for member in parts(body) if member.type == "use_declaration"]
        clauses += filter(None, [first(node, "base_clause"), first(node, "class_interface_clause")])
        bases = [base for clause in clauses for base in parts(clause) if base.type != "use_list"]
        definition.bases = list(filter(None, map(self.class_at, bases)))
        with self.enter(definition) as defined:
            for magic, source in tags.types.items():
                self.bind(magic[1:], declared=self.documented_type(source, node))
            self.visit_all(parts(body))
        self.scope = outer
        if name:
            self.bind(definition.name, defined, scope=self.home)
        self._annotate(defined, node, tags)
        if any(last_name(base).endswith("Command") for base in definition.bases):
            self._console_command(definition, node)
        return defined

    @lowers("use_declaration")
    def trait_use(self, node: Node) -> None:
        """The traits are among the class's bases already."""

    @lowers("property_declaration")
    def properties(self, node: Node) -> None:
        documented = next(iter(tags_above(node).types.values()), "")
        declared = self._type(node.child_by_field_name("type"), documented, node)
        for element in node.named_children:
            if element.type == "property_element":
                name = self.field_text(element, "name")[1:]
                self.bind(name, self.field(element, "default_value"), declared).late = True

    @lowers("const_element")
    def constant_definition(self, node: Node) -> None:
        children = parts(node)
        if children:
            self.bind(self.text(children[0]), self.visit(children[-1]))

    @lowers("enum_case")
    def enum_case(self, node: Node) -> None:
        self.bind(self.field_text(node, "name"), self.receiver())

    @lowers("function_definition", "method_declaration", "anonymous_function", "arrow_function")
    def function(self, node: Node) -> Defined:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        tags = tags_above(node) if name else Tags()
        function = Function(self.scope, {}, self.text(name), line(name or node), end_line(node))
        function.doc = comment_above(node) if tags.comment else ""
        is_method = node.type == "method_declaration"
        if is_method:
            function.kind = "static" if first(node, "static_modifier") else "method"
            function.kind = "constructor" if function.name == "__construct" else function.kind
            function.abstract = body is None
            function.public = self.text(first(node, "visibility_modifier")) in ("", "public")
        outer = self.narrowed
        self.narrowed = {} if name else outer.copy()
        with self.enter(function) as defined:
            self._bind_templates(tags, node)
            for parameter in parts(node.child_by_field_name("parameters")):
                self._parameter(parameter, tags)
            stated = node.child_by_field_name("return_type")
            function.returns.declared = self._type(stated, tags.types.get("", ""), node)
            value = self.visit(body)
            if node.type == "arrow_function":
                self.give_back(value)
        self.narrowed = outer
        if name:
            self.bind(function.name + CALLED, defined, scope=self.scope if is_method else self.home)
            self._annotate(defined, node, tags)
        return defined

    def _parameter(self, node: Node, tags: Tags) -> None:
        name = self.field_text(node, "name").lstrip("& ")
        declared = self._type(node.child_by_field_name("type"), tags.types.get(name, ""), node)
        default = node.child_by_field_name("default_value")
        is_variadic = node.type == "variadic_parameter"
        if is_variadic and declared:
            declared = Applied(Name("tuple", 0), (declared,))
        parameter = Parameter(name, default is not None, is_variadic)
        self.add_parameter(parameter, declared, self.visit(default))
        if node.type == "property_promotion_parameter" and (receiver := self.receiver()):
            self.bind(name[1:], Name(name, self.scope), declared, receiver.scope)

    def _type(self, stated: Node | None, documented: str, node: Node) -> Expression | None:
        """PHPDoc counts where it adds to the stated type, as it does with an array's elements."""
        declared = self.stated_type(stated)
        if declared is None or "<" in documented or "[]" in documented:
            return self.documented_type(documented, node) or declared
        return declared

    def _bind_templates(self, tags: Tags, node: Node) -> None:
        for name, bound in tags.templates.items():
            self.bind(name, TypeParameter(name, self.documented_type(bound, node)))

    def _annotate(self, defined: Defined, node: Node, tags: Tags) -> None:
        for group in parts(node.child_by_field_name("attributes")):
            for attribute in parts(group):
                name = self._attribute_named(
                    self.text(attribute.named_child(0)), defined, attribute
                )
                arguments = attribute.child_by_field_name("parameters")
                self.decorate(defined, self.invoke(name, arguments, attribute, "new"), attribute)
        for path, options in _ROUTE_ANNOTATION.findall(tags.comment):
            route = self.call(self._attribute_named("Route", defined, node), [Text(path)], node)
            methods = re.findall(r"\w+", "".join(_ANNOTATED_METHODS.findall(options)))
            self.site(route).keywords = {"methods": either(*map(Text, methods))}
            self.decorate(defined, route, node)

    def _attribute_named(self, name: str, defined: Defined, node: Node) -> Expression | None:
        """On a class, a route only gives the prefix of its methods' routes."""
        attribute = self.class_named(name, node)
        is_prefix = name.endswith("Route") and type(self.scopes[defined.scope]) is Class
        return Attribute(attribute, "prefix") if is_prefix else attribute

    def _console_command(self, definition: Class, node: Node) -> None:
        named = _COMMAND_NAME.search(node.text or b"")
        methods = [definition.variables.get(name + CALLED) for name in ("handle", "execute")]
        if named and (method := next(filter(None, methods), None)):
            self.call(Name(CONSOLE_COMMAND, 0), [Text(named[1].decode()), *method.values], node)
