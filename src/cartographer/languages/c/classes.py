"""What C++ adds to declarations: namespaces, classes, methods and templates."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce

from tree_sitter import Node

from cartographer.languages.c.declarators import Declarator
from cartographer.languages.c.definitions import GLOBAL, has_storage, type_of
from cartographer.languages.c.expressions import VOID
from cartographer.languages.c.objects import Objects, steps_of
from cartographer.languages.c.preprocessor import Source
from cartographer.languages.lowering import lowers
from cartographer.languages.syntax import end_line, first, line, parts, text
from cartographer.records.expressions import (
    Alias,
    Attribute,
    Defined,
    Expression,
    Name,
    TypeParameter,
    either,
    last_name,
)
from cartographer.records.facts import Class, Namespace

_CONSTRUCTOR = "<new>"
_INTERNAL_NAMESPACES = frozenset({"detail", "details", "internal", "impl", "std"})


class CppLowering(Objects):
    def __init__(self, source: Source, *, is_header: bool) -> None:
        super().__init__(source, is_header=is_header)
        self._namespaces: dict[str, int] = {}
        self._extensions: dict[tuple[int, Expression | None], int] = {}
        self._is_public = True
        # The parameters and the first line of the template that is being declared.
        self._template: tuple[list[str], int] | None = None

    @contextmanager
    def _within(self, index: int) -> Iterator[None]:
        """Make a namespace or class the one that definitions join."""
        outer = self.scope, self.outer, self.home, self.in_function, self._is_public
        self.scope = self.outer = self.home = index
        self.in_function = False
        yield
        self.scope, self.outer, self.home, self.in_function, self._is_public = outer

    def _add(self, scope: Class | Namespace) -> int:
        self.scopes.append(scope)
        return len(self.scopes) - 1

    # Namespaces

    @lowers("namespace_definition")
    def namespace_definition(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        index, was_hidden = self.home, self.is_hidden
        self.is_hidden = was_hidden or name is None
        if name is not None and first(node, "inline") is None:
            for step in steps_of(name):
                parent, index = index, self._namespace(index, self.text(step))
                if self.text(step) not in self.scopes[parent].variables:
                    self.bind(self.text(step), Defined(index), scope=parent)
        with self._within(index):
            self.field(node, "body")
        self.is_hidden = was_hidden

    def _namespace(self, parent: int, name: str) -> int:
        key = f"{self._key_of(parent) or GLOBAL}{name}::"
        if key not in self._namespaces:
            self._namespaces[key] = self._add(Namespace(parent, {}, key))
        return self._namespaces[key]

    def _nested_namespace(self, steps: list[Node]) -> int:
        return reduce(self._namespace, map(self.text, steps), self.home)

    def _key_of(self, index: int) -> str:
        scope = self.scopes[index]
        return scope.shared or "" if type(scope) is Namespace else ""

    def offer(self, name: str) -> None:
        key = self._key_of(self.home)
        if self.is_header and key and _INTERNAL_NAMESPACES.isdisjoint(key.split("::")):
            self.offered[key.removeprefix(GLOBAL) + name] = Attribute(Defined(self.home), name)

    @lowers("using_declaration")
    def using(self, node: Node) -> None:
        steps = [step for part in parts(node)[-1:] for step in steps_of(part)]
        target, found = self.path(steps), self.enclosing(Namespace)
        if target is None or found is None:
            return
        index, namespace = found
        if first(node, "namespace") is not None:
            namespace.wildcards.append(target)
        elif self.in_function or self.home == index:
            # Overloads that a class takes from its base are found without this.
            is_new = last_name(target) not in namespace.variables
            variable = self.bind(last_name(target), target, scope=index)
            variable.private |= is_new and (self.in_function or not self.is_header or index == 0)

    @lowers("namespace_alias_definition")
    def namespace_alias(self, node: Node) -> None:
        name, *targets = parts(node) or [node]
        for target in targets[-1:]:
            variable = self.bind(self.text(name), self.path(steps_of(target)), scope=self.home)
            variable.private = not self.is_header

    @lowers("alias_declaration")
    def alias(self, node: Node) -> None:
        parameters = tuple(self._template[0]) if self._template and not self.in_function else ()
        alias = Alias(self.field(node, "type"), parameters)
        self.define_type(self.field_text(node, "name"), alias)

    # Templates

    @lowers("template_declaration")
    def template(self, node: Node) -> None:
        outer = self.outer, self._template
        names = []
        with self.block() as block:
            self.outer = block.scope
            for parameter in parts(node.child_by_field_name("parameters")):
                name = self.text(first(parameter, "type_identifier"))
                is_type = "type_parameter" in parameter.type
                names.append(name if is_type else "")
                if is_type and name:
                    self.bind(name, TypeParameter(name))
            self._template = (names, line(node))
            self.visit_all(parts(node)[1:])
        self.outer, self._template = outer

    def first_line(self, node: Node) -> int:
        return self._template[1] if self._template else line(node)

    # Classes

    @lowers("class_specifier")
    def struct(self, node: Node) -> Expression | None:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if body is None:
            return self._elaborated(name)
        steps = steps_of(name) if name else []
        last, holders = steps[-1] if steps else None, steps[:-1]
        is_nested = not _may_be_namespace(holders)
        parent = self._extension(holders) if is_nested else self.scope
        doc = self.doc_above(self.first_line(node))
        word = self.simple_name(last) if last else ""
        cls = Class(parent, {}, word, line(node), end_line(node), doc)
        cls.public = self.is_header and self._is_public
        template, self._template = self._template, None
        cls.type_parameters = template[0] if template else []
        index = self._add(cls)
        with self._within(index):
            self.outer = cls.parent
            bases = self.visit_all(parts(first(node, "base_class_clause")))
            cls.bases = [base for base in bases if base is not None]
            self.outer, self._is_public = index, node.type != "class_specifier"
            self.visit(body)
        self._template = template
        # A specialisation leaves the name to its template.
        if last is None or last.type == "template_type":
            return Defined(index)
        if holders:
            self.bind(cls.name, Defined(index), scope=self._extension(holders))
        if not is_nested:
            self.define_type(cls.name, Defined(index))
            self.offer(cls.name)
        return Defined(index)

    def _elaborated(self, name: Node | None) -> Expression | None:
        """The type in `struct node* node`, where a member may have the same name."""
        home = self.scopes[self.home]
        if name is None or name.type != "type_identifier" or type(home) is not Class:
            return self.visit(name)
        return Name(
            self.text(name), self.outer if self.text(name) in home.variables else home.parent
        )

    @lowers("access_specifier")
    def access(self, node: Node) -> None:
        self._is_public = node.text == b"public"

    @lowers("friend_declaration")
    def friend(self, node: Node) -> None:
        definition, found = first(node, "function_definition"), self.enclosing(Namespace)
        if definition is not None and found is not None:
            home, self.home = self.home, found[0]
            self.visit(definition)
            self.home = home

    def declare_field(self, node: Node, declarator: Declarator, stated: Expression | None) -> None:
        default = node.child_by_field_name("default_value")
        if declarator.function is None:
            value = self.initial_value(default, stated, declarator.dimensions)
            self.bind(
                self.text(declarator.name), value, type_of(declarator, stated) or VOID, self.home
            )
        elif default is not None:
            self.define_function(node, declarator)

    # Methods

    def prototype(self, node: Node, declarator: Declarator) -> None:
        if type(self.scopes[self.home]) is not Class:
            super().prototype(node, declarator)

    def function_definition(self, node: Node) -> None:
        has_body = node.child_by_field_name("body") is not None
        if has_body or not first(node, "default_method_clause", "delete_method_clause"):
            super().function_definition(node)

    def define_function(self, node: Node, declarator: Declarator) -> None:
        *holders, last = steps_of(declarator.name or node)
        home = self.scopes[self.home]
        if not holders:
            if type(home) is Class:
                self._define_method(node, declarator, home, self.simple_name(last))
            else:
                declarator.name = last.child_by_field_name("name") or last
                super().define_function(node, declarator)
            return
        index = self._extension(holders)
        extension = self.scopes[index]
        assert type(extension) is Class
        with self._within(index):
            defined = self._define_method(node, declarator, extension, self.simple_name(last))
        if _may_be_namespace(holders):
            self.bind(self.simple_name(last), defined, scope=self._nested_namespace(holders))

    def _extension(self, steps: list[Node]) -> int:
        """The scope that adds members to a class from outside its braces."""
        key = (self.scope, self.path(steps))
        if key not in self._extensions:
            name, start, parent = self.simple_name(steps[-1]), line(steps[-1]), self.scope
            # The code inside also sees the namespace or class around the one that it joins.
            if len(steps) > 1 and not _may_be_namespace(steps[:-1]):
                parent = self._extension(steps[:-1])
            elif parent == self.home:
                parent = self._nested_namespace(steps if _may_be_namespace(steps) else steps[:-1])
            extension = Class(parent, {}, name, start, start, kind="extension", extends=key[1])
            self._extensions[key] = self._add(extension)
        return self._extensions[key]

    def _define_method(self, node: Node, declarator: Declarator, cls: Class, name: str) -> Defined:
        function, defined = self.function(node, declarator, name)
        function.public = self._is_public
        function.abstract = node.child_by_field_name("body") is None and not first(
            node, "try_statement"
        )
        if name == cls.name:
            function.kind = "constructor"
        else:
            function.kind = "static" if has_storage(node, b"static") else "method"
        self.bind(_CONSTRUCTOR if name == cls.name else name, defined, scope=self.home)
        if name == "operator->":
            self.bind("awaited", None, function.returns.declared, self.home)
        return defined

    def function_body(self, node: Node) -> None:
        for initializer in parts(first(node, "field_initializer_list")):
            self._initialize(initializer)
        self.visit(node.child_by_field_name("body") or first(node, "try_statement"))

    def _initialize(self, node: Node) -> None:
        """`name(arguments)` before a constructor's body, which names a base or a field."""
        target = self.path([step for part in parts(node)[:1] for step in steps_of(part)])
        arguments = self.arguments(first(node, "argument_list", "initializer_list"))
        name = last_name(target)
        if len(arguments) == 1:
            self.store(self.receiver(), name, either(*arguments))
        if name[:1].isupper() or type(target) is not Name:
            self.call(target, arguments, node, "new")


def _may_be_namespace(steps: list[Node]) -> bool:
    """Only another file could tell a namespace from a class, so such a name is taken as both."""
    return all(text(step).islower() and step.type != "template_type" for step in steps)
