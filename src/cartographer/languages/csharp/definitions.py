"""C#'s namespaces, types and members."""

from collections import defaultdict

from tree_sitter import Node

from cartographer.languages.csharp.expressions import INDEXER, Expressions
from cartographer.languages.csharp.routes import ROUTING, Attributes, routes
from cartographer.languages.csharp.types import type_key, type_parameters
from cartographer.languages.lowering import lowers
from cartographer.languages.nominal.definitions import CONSTRUCTOR
from cartographer.languages.syntax import first, line, parts, text
from cartographer.records.expressions import (
    Alias,
    Applied,
    Attribute,
    Defined,
    Expression,
    Name,
    Signature,
    last_name,
)
from cartographer.records.facts import (
    EXTENSION_MARK,
    Class,
    Function,
    FunctionKind,
    ImportFact,
    Mark,
    Namespace,
    Parameter,
)

_CLASSES = ("class_declaration", "struct_declaration", "record_declaration")
_TYPES = (*_CLASSES, "interface_declaration", "enum_declaration")
_TESTS = frozenset({"Fact", "Theory", "Test", "TestCase", "TestMethod"})
_VIRTUAL = frozenset({"virtual", "abstract", "override"})
_SUFFIX = "Attribute"


class CSharpLowering(Expressions):
    grammar = "csharp"

    def __init__(self) -> None:
        super().__init__()
        self._class_attributes: dict[int, Attributes] = {}

    # Namespaces

    @lowers("compilation_unit")
    def compilation_unit(self, node: Node) -> None:
        statements = [each for each in node.named_children if each.type == "global_statement"]
        if statements:
            self.facts.marks.append(Mark("program", 0, line(statements[0]), "top-level statements"))
        self.scoped(statements)
        for each in node.named_children:
            if each.type != "global_statement":
                self.visit(each)

    @lowers("namespace_declaration")
    def namespace_(self, node: Node) -> None:
        outer = self.namespace
        self._open_namespace(node)
        self.field(node, "body")
        self.scope = self.namespace = outer

    @lowers("file_scoped_namespace_declaration")
    def file_namespace(self, node: Node) -> None:
        self._open_namespace(node)
        self.members(parts(node)[1:])

    def _open_namespace(self, node: Node) -> None:
        """`A.B` is `B` inside `A`, so it sees the names of both."""
        for word in self.field_text(node, "name").split("."):
            name = f"{self._current_namespace().shared}.{word.strip()}".removeprefix(".")
            self.scopes.append(Namespace(self.scope, {}, name))
            self.scope = self.namespace = len(self.scopes) - 1

    def _current_namespace(self) -> Namespace:
        found = self.enclosing(Namespace)
        return found[1] if found else self.module

    @lowers("using_directive")
    def using(self, node: Node) -> None:
        target, namespace = (parts(node) or [node])[-1], self._current_namespace()
        if first(node, "="):
            alias = self.field_text(node, "name")
            self.bind(alias, self._used(target, node)).private = True
        elif first(node, "static"):
            namespace.wildcards.append(self._used(target, node))
        else:
            name = self.text(target).removeprefix("global::")
            namespace.wildcards.append(self.import_(ImportFact(name, "", line(node))))

    def _used(self, target: Node, directive: Node) -> Expression:
        """The type or namespace that an alias or a `using static` names."""
        if "<" in self.text(target):
            return Alias(self.type_(target))
        module, _, member = self.text(target).removeprefix("global::").rpartition(".")
        return self.import_(ImportFact(module, member, line(directive)))

    # Types

    @lowers(*_TYPES)
    def class_(self, node: Node) -> None:
        home, modifiers, generic = self.scope, _modifiers(node), type_parameters(node)
        definition = self.new_class(node, node.child_by_field_name("name"), generic)
        definition.kind = "interface" if node.type == "interface_declaration" else "class"
        definition.public, definition.abstract = "public" in modifiers, "abstract" in modifiers
        definition.open = "partial" in modifiers
        listed = parts(first(node, "base_list"))
        bases = [
            self.type_(each.child_by_field_name("type") or each)
            for each in listed
            if _is_base(each)
        ]
        definition.bases = [base for base in bases if base]
        members = parts(node.child_by_field_name("body")) if node.type != "enum_declaration" else []
        self.inner_types.update(_key(each) for each in members if _is_type(each))
        attributes = self._attributes(node)
        with self.enter(definition) as defined:
            self._class_attributes[defined.scope] = attributes
            self._primary_constructor(node)
            self.members(members)
            if node.type == "enum_declaration":
                for constant in parts(node.child_by_field_name("body")):
                    self.bind(self.field_text(constant, "name"), declared=defined)
        self.close_class(definition, defined, home, _key(node))
        self._decorate(defined, attributes, node)

    def _primary_constructor(self, node: Node) -> None:
        """Its parameters are in scope throughout the class, as fields are."""
        listed, home = first(node, "parameter_list"), self.scope
        if listed is None:
            return
        function = self.new_function(listed, node.child_by_field_name("name"), "constructor")
        with self.enter(function) as defined:
            self._parameters(listed)
            bases = first(node, "base_list")
            arguments = first(
                first(bases, "primary_constructor_base_type") or bases, "argument_list"
            )
            if arguments is not None:
                self.call_with(Attribute(self.above(), CONSTRUCTOR), arguments)
        for name, variable in function.variables.items():
            self.bind(name, Name(name, defined.scope), variable.declared, home)
        self.bind(CONSTRUCTOR, defined)

    @lowers("delegate_declaration")
    def delegate(self, node: Node) -> None:
        home, generic = self.scope, type_parameters(node)
        self.open_scope()
        self.bind_type_parameters(generic)
        parameters = [self.stated(each) for each in parts(node.child_by_field_name("parameters"))]
        signature = Signature(tuple(parameters), self.stated(node))
        self.scope = home
        self.bind(_key(node), Alias(signature, tuple([name for name, _ in generic])))

    # Fields and properties

    @lowers("field_declaration", "event_field_declaration")
    def fields(self, node: Node) -> None:
        home, declaration = self.scope, first(node, "variable_declaration") or node
        declared = self.stated(declaration)
        for each in parts(declaration)[1:]:
            value = self.initial_value(declared, each)
            self.bind(self.field_text(each, "name"), value, declared, home)

    @lowers("property_declaration", "event_declaration")
    def property_(self, node: Node) -> None:
        home, name, declared = self.scope, node.child_by_field_name("name"), self.stated(node)
        bodies = _accessor_bodies(node)
        for kind, body in bodies:
            function = self.new_function(node, name, kind)
            function.public, function.returns.declared = self._is_public(node), declared
            with self.enter(function) as defined:
                if kind == "setter":
                    self.add_parameter(Parameter("value"), declared)
                self._body(body, declared)
            self.bind(function.name, defined)
        if all(kind != "getter" for kind, _ in bodies):
            self.bind(self.text(name), self.initial_value(declared, node), declared, home)

    @lowers("indexer_declaration")
    def indexer(self, node: Node) -> None:
        function = self.new_function(node, first(node, "this"), "method")
        function.name, function.public = INDEXER, self._is_public(node)
        with self.enter(function) as defined:
            self._parameters(node.child_by_field_name("parameters"))
            function.returns.declared = self.stated(node)
            self.bind("value", declared=function.returns.declared)
            for _, body in _accessor_bodies(node):
                self._body(body, function.returns.declared)
        self.bind(INDEXER, defined)

    # Methods

    @lowers("method_declaration")
    def method(self, node: Node) -> None:
        modifiers, attributes = _modifiers(node), self._attributes(node)
        if "partial" in modifiers and not node.child_by_field_name("body"):
            return
        kind: FunctionKind = "static" if "static" in modifiers else "method"
        defined, function = self._function(node, node.child_by_field_name("name"), kind)
        function.final = not self._in_interface() and _VIRTUAL.isdisjoint(modifiers)
        function.test = not _TESTS.isdisjoint(attributes)
        self.bind(function.name, defined)
        if function.extends:
            self.bind(EXTENSION_MARK + function.name, defined, scope=self.namespace)
        if function.name == "Main" and kind == "static":
            self.mark_main(defined, function)
        self._decorate(defined, attributes, node)
        holder = self.scopes[self.scope]
        is_routed = "override" not in modifiers or not ROUTING.isdisjoint(attributes)
        if type(holder) is Class and is_routed:
            shared = self._class_attributes[self.scope]
            for verb, path in routes(holder, shared, function, attributes):
                self._attach(defined, verb, [path], node)

    @lowers("constructor_declaration")
    def constructor(self, node: Node) -> None:
        defined, _ = self._function(node, node.child_by_field_name("name"), "constructor")
        if "static" not in _modifiers(node):
            self.bind(CONSTRUCTOR, defined)

    @lowers("operator_declaration", "conversion_operator_declaration", "destructor_declaration")
    def unnamed_method(self, node: Node) -> None:
        self._function(node, None, "static")

    @lowers("local_function_statement")
    def local_function(self, node: Node) -> None:
        defined, function = self._function(node, node.child_by_field_name("name"), "function")
        # It can be called from above its declaration.
        found = self.enclosing(Function)
        self.bind(function.name, defined, scope=found[0] if found else 0).private = True

    @lowers("lambda_expression", "anonymous_method_expression")
    def lambda_(self, node: Node) -> Defined:
        with self.enter(self.new_function(node, None, "function")) as defined:
            self._parameters(node.child_by_field_name("parameters"))
            self.give_back(self.last(node))
        return defined

    def _function(
        self, node: Node, name: Node | None, kind: FunctionKind
    ) -> tuple[Defined, Function]:
        function, body = self.new_function(node, name, kind), node.child_by_field_name("body")
        function.public = self._is_public(node)
        function.abstract = body is None and "extern" not in _modifiers(node)
        with self.enter(function) as defined:
            self.bind_type_parameters(type_parameters(node))
            listed = node.child_by_field_name("parameters")
            self._parameters(listed)
            if function.parameters and "this" in self.text(parts(listed)[0]).split():
                function.extends, function.explicit_receiver = function.parameters.pop(0).name, True
            returns = self.type_(node.child_by_field_name("returns")) or self.stated(node)
            function.returns.declared = returns
            if initializer := first(node, "constructor_initializer"):
                self.call_with(self.chained_constructor(initializer), initializer.children[-1])
            self._body(body, returns)
        return defined, function

    def _body(self, body: Node | None, returns: Expression | None) -> None:
        if body is not None and body.type == "arrow_expression_clause":
            self.give_back(self.value_for(returns, body.children[-1]))
        else:
            self.visit(body)

    @lowers("return_statement")
    def return_statement(self, node: Node) -> None:
        found = self.enclosing(Function)
        returns = found[1].returns.declared if found else None
        if type(returns) is Applied and last_name(returns).endswith("Task<>"):
            returns = returns.arguments[0]
        self.give_back(self.value_for(returns, node.children[1] if node.child_count > 2 else None))

    def _parameters(self, listed: Node | None) -> None:
        if listed is None:
            return
        if listed.type == "implicit_parameter":
            self.add_parameter(Parameter(self.text(listed)))
        for each in listed.named_children:
            if each.type == "parameter":
                name = self.field_text(each, "name")
                self.add_parameter(Parameter(name, first(each, "=") is not None), self.stated(each))
        # The parts of a `params` parameter stand directly in the list.
        if rest := listed.child_by_field_name("name"):
            self.add_parameter(Parameter(self.text(rest), variadic=True), self.stated(listed))

    # Modifiers and attributes

    def _is_public(self, node: Node) -> bool:
        return self._in_interface() or "public" in _modifiers(node)

    def _in_interface(self) -> bool:
        holder = self.scopes[self.scope]
        return type(holder) is Class and holder.kind == "interface"

    def _attributes(self, node: Node) -> Attributes:
        found: dict[str, list[Expression | None]] = defaultdict(list)
        for group in node.named_children:
            for each in parts(group) if group.type == "attribute_list" else ():
                name = self.field_text(each, "name").rpartition(".")[2]
                arguments = parts(first(each, "attribute_argument_list"))
                values = [self.last(argument) for argument in arguments if argument.children]
                is_positional = values and not first(arguments[0], "=")
                found[name.removesuffix(_SUFFIX)] += values[:1] if is_positional else []
        return dict(found)

    def _decorate(self, defined: Defined, attributes: Attributes, node: Node) -> None:
        for name in attributes:
            if name and name not in ROUTING:
                self._attach(defined, name, [], node)

    def _attach(
        self, defined: Defined, name: str, arguments: list[Expression | None], node: Node
    ) -> None:
        attribute: Expression = self.type_named(name + _SUFFIX)
        if arguments:
            attribute = self.call(attribute, arguments, node, "decorator")
        self.decorate(defined, attribute, node)


def _modifiers(node: Node) -> list[str]:
    return [text(each) for each in node.named_children if each.type == "modifier"]


def _key(declaration: Node) -> str:
    name = text(declaration.child_by_field_name("name"))
    return type_key(name, len(parts(first(declaration, "type_parameter_list"))))


def _is_type(member: Node) -> bool:
    return member.type in _TYPES or member.type == "delegate_declaration"


def _is_base(node: Node) -> bool:
    return node.type != "argument_list"


def _accessor_bodies(node: Node) -> list[tuple[FunctionKind, Node]]:
    if arrow := first(node, "arrow_expression_clause"):
        return [("getter", arrow)]
    return [
        ("getter" if first(accessor, "get") else "setter", body)
        for accessor in parts(node.child_by_field_name("accessors"))
        if (body := accessor.child_by_field_name("body"))
    ]
