"""Kotlin's packages, imports, classes, functions and properties."""

from collections.abc import Iterator

from tree_sitter import Node

from cartographer.languages.documentation import comment_text
from cartographer.languages.jvm.declarations import Annotation
from cartographer.languages.jvm.kotlin_calls import KotlinCalls, trailing_lambda
from cartographer.languages.jvm.kotlin_expressions import TYPES, after, call_key
from cartographer.languages.lowering import lowers
from cartographer.languages.nominal.definitions import CONSTRUCTOR, TypeParameters
from cartographer.languages.nominal.statements import array_of
from cartographer.languages.syntax import end_line, first, line, parts, text
from cartographer.records.expressions import Alias, Attribute, Defined, Expression, Name, Signature
from cartographer.records.facts import EXTENSION_MARK, Class, Function, Parameter

_HIDDEN = frozenset({"private", "internal"})


class KotlinLowering(KotlinCalls):
    grammar = "kotlin"

    def __init__(self) -> None:
        super().__init__()
        # The scope of each class's primary constructor, in which its initialisers run.
        self._initializers: dict[int, int] = {}

    @lowers("package_header")
    def package(self, node: Node) -> None:
        self.module.shared = ".".join(_words(node))

    @lowers("import_header")
    def import_header(self, node: Node) -> None:
        words = _words(node) or [""]
        name, alias = words[-1], self.text(first(first(node, "import_alias"), "type_identifier"))
        if first(node, "wildcard_import"):
            self.module.wildcards.append(self.imported(words, node))
        elif name[:1].isupper():
            self.bind_import(alias or name, self.imported(words, node))
        else:
            holder = self.imported(words[:-1], node)
            for key, member in zip(_keys(alias or name), _keys(name), strict=True):
                self.bind_import(key, Attribute(holder, member))
                self.mention(Attribute(holder, member), node)

    @lowers("annotation", "file_annotation", "modifiers", "getter", "setter", "label")
    def skipped(self, node: Node) -> None:
        return None

    @lowers("source_file")
    def source_file(self, node: Node) -> None:
        self.members(node.named_children)

    @lowers("type_alias")
    def type_alias(self, node: Node) -> None:
        home, generic = self.scope, _generic(node)
        self.open_scope()
        self.bind_type_parameters(generic)
        alias = Alias(self.stated(node), tuple([name for name, _ in generic]))
        self.scope = home
        self.bind(self.text(first(node, "type_identifier")), alias)

    # Classes

    @lowers("class_declaration", "object_declaration")
    def class_(self, node: Node) -> None:
        home, (modifiers, annotations) = self.scope, self._modifiers(node)
        definition = self.new_class(node, first(node, "type_identifier"), _generic(node))
        definition.public = _HIDDEN.isdisjoint(modifiers)
        definition.abstract = "abstract" in modifiers
        definition.bases = self._bases(node)
        if keyword := first(node, "interface", "object"):
            definition.kind = "object" if keyword.type == "object" else "interface"
        with self.enter(definition) as defined:
            if definition.kind == "object":
                self.bind("INSTANCE", defined)
            self._primary_constructor(node)
            self.members(_members(node))
        self.close_class(definition, defined, home)
        self.annotate(defined, annotations)

    def _bases(self, node: Node) -> list[Expression]:
        wrappers = ("constructor_invocation", "explicit_delegation")
        bases = [self.stated(first(each, *wrappers) or each) for each in _specifiers(node)]
        return [base for base in bases if base]

    def _primary_constructor(self, node: Node) -> None:
        home, listed = self.scope, first(node, "primary_constructor")
        if listed is None:
            self._initialize_bases(node)
            return
        function = self.new_function(listed, first(node, "type_identifier"), "constructor")
        blocks = [each for each in _members(node) if "initializer" in each.type]
        function.end_line = end_line([listed, *blocks][-1])
        with self.enter(function) as defined:
            for each in parts(listed):
                if each.type == "class_parameter":
                    name, declared = self._parameter(each, each, after(each, "="))
                    if first(each, "binding_pattern_kind"):
                        self._bind_property(name, Name(name, self.scope), declared, home)
            self._initialize_bases(node)
        self.bind(CONSTRUCTOR, defined)
        self._initializers[home] = defined.scope
        if "data" in self.text(first(node, "modifiers")).split():
            self.bind_accessor("copy", Defined(home), listed)
            for number, parameter in enumerate(function.parameters, 1):
                self.bind(
                    f"component{number}", declared=function.variables[parameter.name].declared
                )

    def _initialize_bases(self, node: Node) -> None:
        for specifier in _specifiers(node):
            if invocation := first(specifier, "constructor_invocation"):
                self._delegate(self.stated(invocation), invocation)
            self.visit(_delegation(specifier)[0])

    def _delegate(self, constructor: Expression | None, node: Node) -> None:
        arguments, keywords = self.arguments(node)
        self.site(self.call(constructor, arguments, node, "new")).keywords = keywords or None

    @lowers("anonymous_initializer")
    def initializer(self, node: Node) -> None:
        self.scope = self._initializers.get(self.scope, self.scope)
        self.visit(first(node, "statements"))

    @lowers("companion_object")
    def companion(self, node: Node) -> None:
        """Its members are reached through the class, so they are lowered as the class's own."""
        self._initialize_bases(node)
        primary = self._initializers.pop(self.scope, self.scope)
        self.members(parts(first(node, "class_body")))
        self._initializers[self.scope] = primary

    @lowers("object_literal")
    def object_literal(self, node: Node) -> Defined:
        self._initialize_bases(node)
        return self.anonymous_class(node, self._bases(node), _members(node))

    @lowers("enum_entry")
    def enum_entry(self, node: Node) -> None:
        name, body = first(node, "simple_identifier"), first(node, "class_body")
        self.add_constant(node, name, self.arguments(node)[0], body)

    # Functions

    @lowers("function_declaration")
    def function(self, node: Node) -> None:
        home, (modifiers, annotations) = self.scope, self._modifiers(node)
        function = self.new_function(node, first(node, "simple_identifier"), "method")
        function.public = _HIDDEN.isdisjoint(modifiers)
        function.final = "private" in modifiers
        function.abstract = function.kind == "method" and not first(node, "function_body")
        receiver = self._open_receiver(node)
        function.parent = self.scope
        with self.enter(function) as defined:
            if receiver is not None:
                function.kind, function.extends = "function", "this"
                self.bind("this", declared=receiver)
            self._signature_and_body(node, function)
        self.scope = home
        is_private = home == 0 and "private" in modifiers
        _, called, extending = _keys(function.name)
        for key in (called, extending) if receiver else (called,):
            self.bind(key, defined).private = is_private
        self.annotate(defined, annotations)
        is_static = home == 0 or "@JvmStatic" in modifiers
        if function.name == "main" and is_static and not is_private and receiver is None:
            self.mark_main(defined, function)

    def _open_receiver(self, node: Node) -> Expression | None:
        """Open the scopes of a declaration's type parameters, and of the type that it extends."""
        if generic := _generic(node):
            self.open_scope()
            self.bind_type_parameters(generic)
        receiver = self.field(node, "receiver")
        self.see_members(receiver, node)
        return receiver

    @lowers("anonymous_function")
    def anonymous_function(self, node: Node) -> Defined:
        function = self.new_function(node, None, "function")
        with self.enter(function) as defined:
            self._signature_and_body(node, function)
        return defined

    @lowers("secondary_constructor")
    def secondary_constructor(self, node: Node) -> None:
        function, found = self.new_function(node, None, "constructor"), self.enclosing(Class)
        function.name, function.doc = found[1].name if found else "", self.documentation(node)
        with self.enter(function) as defined:
            self._signature_and_body(node, function)
            if delegation := first(node, "constructor_delegation_call"):
                self._delegate(self.chained_constructor(delegation), delegation)
            self.visit(first(node, "statements"))
        self.bind(CONSTRUCTOR, defined)

    def _signature_and_body(self, node: Node, function: Function) -> None:
        listed = first(node, "function_value_parameters")
        children = listed.children if listed else []
        for index, each in enumerate(children):
            if each.type == "parameter":
                sign = children[index + 1] if index + 1 < len(children) else None
                default = sign.next_named_sibling if sign and sign.type == "=" else None
                self._parameter(each, children[index - 1], default)
        function.returns.declared = self.stated(node) or function.returns.declared
        body = first(node, "function_body")
        value = self.visit(body)
        if first(body, "="):
            self.give_back(value)

    def _parameter(
        self, node: Node, modifiers: Node | None, default: Node | None
    ) -> tuple[str, Expression | None]:
        name, declared = self.text(first(node, "simple_identifier")), self.stated(node)
        is_variadic = "vararg" in self.text(modifiers).split()
        declared = array_of(declared) if is_variadic else declared
        value = self.scoped([default]) if default else None
        self.add_parameter(Parameter(name, default is not None, is_variadic), declared, value)
        return name, declared

    # Properties

    @lowers("property_declaration")
    def property_(self, node: Node) -> None:
        home = self.scope
        target = first(node, "variable_declaration", "multi_variable_declaration")
        initial = after(node, "=") or first(node, "property_delegate")
        if home != 0 and type(self.scopes[home]) is not Class:
            self.declare_all(target, self.visit(initial))
            return
        self.scope = self._initializers.get(home, home)
        value = self.scoped([initial] if initial else [])
        self.scope = home
        holder = self.scope if self._open_receiver(node) else home
        name, declared = first(target, "simple_identifier"), self.stated(target)
        accessors = [each for each in _accessors(node) if first(each, "function_body")]
        for accessor in accessors:
            self._accessor(accessor, name, declared, holder)
        if not any(accessor.type == "getter" for accessor in accessors):
            self._bind_property(self.text(name), value, declared, holder)
        self.scope = home
        if holder == 0 and "private" in self.text(first(node, "modifiers")).split():
            self.bind(self.text(name)).private = True

    def _bind_property(
        self, name: str, value: Expression | None, declared: Expression | None, holder: int
    ) -> None:
        variable = self.bind(name, value, declared, holder)
        if type(declared) is Signature:
            self.scopes[holder].variables.setdefault(call_key(name), variable)

    def _accessor(
        self, node: Node, name: Node | None, declared: Expression | None, holder: int
    ) -> None:
        function = self.new_function(node, name, "getter" if node.type == "getter" else "setter")
        with self.enter(function) as defined:
            self.bind("field", declared=declared)
            if parameter := first(node, "parameter_with_optional_type"):
                self.add_parameter(
                    Parameter(self.text(first(parameter, "simple_identifier"))), declared
                )
            function.returns.declared = declared
            self._signature_and_body(node, function)
        self.bind(function.name, defined, scope=holder)

    # Modifiers and comments

    def _modifiers(self, node: Node) -> tuple[list[str], list[Annotation]]:
        listed = parts(first(node, "modifiers"))
        if not listed:
            return [], []
        annotations = [self._annotation(each) for each in listed if each.type == "annotation"]
        return [self.text(each) for each in listed], annotations

    def _annotation(self, node: Node) -> Annotation:
        invocation = first(node, "constructor_invocation") or node
        return Annotation(self.stated(invocation), node, *self.arguments(invocation))

    def documentation(self, node: Node) -> str:
        # The grammar puts a comment that follows the imports inside the last of them.
        above = node.prev_sibling
        while (
            above is not None and above.type.startswith(("import_", "package_")) and above.children
        ):
            above = above.children[-1]
        if above is None or "comment" not in above.type or end_line(above) + 1 < line(node):
            return ""
        return (
            comment_text(self.text(above))
            if above.type == "multiline_comment"
            else super().documentation(node)
        )


def _words(header: Node) -> list[str]:
    return [text(word).strip("`") for word in parts(first(header, "identifier"))]


def _keys(name: str) -> tuple[str, str, str]:
    """A name's keys as a property, as a function and as an extension function."""
    return name, call_key(name), EXTENSION_MARK + call_key(name)


def _generic(node: Node) -> TypeParameters:
    listed = first(node, "type_parameters")
    if listed is None:
        return ()
    return [(text(first(each, "type_identifier")), first(each, *TYPES)) for each in parts(listed)]


def _specifiers(node: Node) -> list[Node]:
    return [each for each in node.named_children if each.type == "delegation_specifier"]


def _delegation(specifier: Node) -> tuple[Node | None, Node | None]:
    """What follows `by`, and the class's body where the grammar took that for a lambda."""
    delegate = after(first(specifier, "explicit_delegation"), "by")
    if delegate is None or delegate.type != "call_expression":
        return delegate, None
    block = trailing_lambda(delegate.children[-1])
    return (delegate.children[0], first(block, "statements")) if block else (delegate, None)


def _members(node: Node) -> list[Node]:
    if body := first(node, "class_body", "enum_class_body"):
        return parts(body)
    return [member for each in _specifiers(node)[-1:] for member in parts(_delegation(each)[1])]


def _accessors(node: Node) -> Iterator[Node]:
    """A property's getter and setter, which the grammar puts either inside it or after it."""
    yield from (each for each in node.named_children if each.type in ("getter", "setter"))
    following = node.next_named_sibling
    while following is not None and (following.is_extra or following.type in ("getter", "setter")):
        if not following.is_extra:
            yield following
        following = following.next_named_sibling
