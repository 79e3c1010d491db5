"""Kotlin's packages, imports, classes, functions and properties."""

from collections.abc import Iterator

from tree_sitter import Node

from cartographer.languages.documentation import comment_above, comment_text
from cartographer.languages.jvm import declarations
from cartographer.languages.jvm.declarations import Modifiers, bind_import, imported
from cartographer.languages.jvm.kotlin_calls import arguments, trailing_lambda
from cartographer.languages.jvm.kotlin_expressions import (
    STATED_TYPE,
    after,
    call_key,
    declare_all,
    stated,
)
from cartographer.languages.lowering import calls
from cartographer.languages.lowering.grammar import Grammar, of_type
from cartographer.languages.lowering.walker import BacktickWalker, Walker
from cartographer.languages.nominal import definitions
from cartographer.languages.nominal.definitions import Annotation, annotate
from cartographer.languages.nominal.expressions import array_of
from cartographer.languages.syntax import end_line, first, line, parts, text
from cartographer.records.expressions import Alias, Attribute, Defined, Expression, Name, Signature
from cartographer.records.facts import Class, Function, FunctionKind, Parameter, Variable
from cartographer.records.keys import CONSTRUCTOR, extension_key

_HIDDEN = frozenset({"private", "internal"})
_ACCESSORS = ("getter", "setter")
_GENERICS = definitions.Generics(of_type("type_identifier"), STATED_TYPE)


class KotlinWalker(BacktickWalker):
    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        # The scope of each class's primary constructor, in which its initialisers run.
        self.initializers: dict[int, int] = {}


def package(walker: Walker, node: Node) -> None:
    walker.scopes.module.shared = ".".join(_words(node))


def import_(walker: Walker, node: Node) -> None:
    words = _words(node) or [""]
    name, alias = words[-1], walker.text(first(first(node, "import_alias"), "type_identifier"))
    if first(node, "wildcard_import"):
        walker.scopes.module.wildcards.append(imported(walker, words, node))
    elif name[:1].isupper():
        bind_import(walker, alias or name, imported(walker, words, node))
    else:
        holder = imported(walker, words[:-1], node)
        for key, member in zip(_keys(alias or name), _keys(name), strict=True):
            bind_import(walker, key, Attribute(holder, member))
            walker.facts.mention(Attribute(holder, member), node)


def _words(header: Node) -> list[str]:
    return [text(word).strip("`") for word in parts(first(header, "identifier"))]


def _keys(name: str) -> tuple[str, str, str]:
    """A name's keys as a property, as a function and as an extension function."""
    return name, call_key(name), extension_key(call_key(name))


def type_alias(walker: Walker, node: Node) -> None:
    with walker.scopes.region():
        names = _GENERICS.open(walker, node)
        alias = Alias(stated(walker, node), tuple(names))
    walker.scopes.bind(walker.text(first(node, "type_identifier")), alias)


# Classes


def class_(walker: KotlinWalker, node: Node) -> None:
    modifiers, name = _modifiers(walker, first(node, "modifiers")), first(node, "type_identifier")
    with walker.scopes.region():
        type_parameters = _GENERICS.open(walker, node)
        definition = definitions.new_class(walker, node, name, _documentation(node))
        definition.type_parameters, definition.bases = type_parameters, _bases(walker, node)
        definition.public = _HIDDEN.isdisjoint(modifiers.keywords)
        definition.abstract = "abstract" in modifiers.keywords
        if keyword := first(node, "interface", "object"):
            definition.kind = "object" if keyword.type == "object" else "interface"
        with walker.scopes.enter(definition) as defined:
            if definition.kind == "object":
                walker.scopes.bind("INSTANCE", defined)
            if listed := first(node, "primary_constructor"):
                constructor = _primary_constructor(walker, node, listed)
                if "data" in modifiers.keywords:
                    _add_data_members(walker, constructor, listed)
            else:
                _initialize_bases(walker, node)
            walker.visit_all(_members(node))
    definitions.bind_class(walker, definition, defined)
    annotate(walker, defined, modifiers.annotations)


def _bases(walker: Walker, node: Node) -> list[Expression]:
    wrappers = ("constructor_invocation", "explicit_delegation")
    bases = [stated(walker, first(each, *wrappers) or each) for each in _specifiers(node)]
    return [base for base in bases if base]


def _primary_constructor(walker: KotlinWalker, node: Node, listed: Node) -> Function:
    home, name = walker.scopes.index, first(node, "type_identifier")
    function = definitions.new_function(walker, listed, name, "constructor")
    blocks = [each for each in _members(node) if "initializer" in each.type]
    function.end_line = end_line([listed, *blocks][-1])
    modifiers = _modifiers(walker, first(listed, "modifiers"))
    with walker.scopes.enter(function) as defined:
        for each in parts(listed):
            if each.type != "class_parameter":
                continue
            parameter = _parameter(walker, each, first(each, "modifiers"), after(each, "="))
            if first(each, "binding_pattern_kind") and (named := first(each, "simple_identifier")):
                value = Name(walker.text(named), defined.scope)
                field = _bind_property(walker, named, value, parameter.declared, home)
                field.decorators = parameter.decorators
        _initialize_bases(walker, node)
    walker.scopes.bind(CONSTRUCTOR, defined)
    annotate(walker, defined, modifiers.annotations)
    walker.initializers[home] = defined.scope
    return function


def _add_data_members(walker: Walker, constructor: Function, node: Node) -> None:
    copy = definitions.generated_method(walker, node, Defined(walker.scopes.index))
    walker.scopes.bind(call_key("copy"), copy)
    for number, parameter in enumerate(constructor.parameters, 1):
        declared = constructor.variables[parameter.name].declared
        walker.scopes.bind(f"component{number}", declared=declared)


def _initialize_bases(walker: Walker, node: Node) -> None:
    for specifier in _specifiers(node):
        if call := first(specifier, "constructor_invocation"):
            calls.invoke(walker, stated(walker, call), arguments(call), call, "new")
        walker.visit(_delegation(specifier)[0])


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


def initializer(walker: KotlinWalker, node: Node) -> None:
    _initialize(walker, first(node, "statements"))


def _initialize(walker: KotlinWalker, code: Node | None) -> Expression | None:
    home = walker.scopes.index
    with walker.scopes.inside(walker.initializers.get(home, home)):
        return walker.visit(code)


def companion(walker: KotlinWalker, node: Node) -> None:
    """Its members are reached through the class, so they are lowered as the class's own."""
    _initialize_bases(walker, node)
    home = walker.scopes.index
    primary = walker.initializers.pop(home, home)
    walker.visit(first(node, "class_body"))
    walker.initializers[home] = primary


def object_literal(walker: Walker, node: Node) -> Defined:
    _initialize_bases(walker, node)
    return definitions.anonymous_class(walker, node, _bases(walker, node), _members(node))


def enum_entry(walker: Walker, node: Node) -> None:
    name, body = first(node, "simple_identifier"), first(node, "class_body")
    declarations.add_constant(walker, node, name, arguments(node), body)


# Functions


def function_(walker: Walker, node: Node) -> None:
    scopes, modifiers = walker.scopes, _modifiers(walker, first(node, "modifiers"))
    name = first(node, "simple_identifier")
    function = definitions.new_function(walker, node, name, "method", _documentation(node))
    function.public = _HIDDEN.isdisjoint(modifiers.keywords)
    function.final = "private" in modifiers.keywords
    function.abstract = function.kind == "method" and not first(node, "function_body")
    with walker.scopes.region():
        _GENERICS.open(walker, node)
        receiver = walker.field(node, "receiver")
        definitions.open_extension(walker, node, receiver)
        function.parent = scopes.index
        with scopes.enter(function) as defined:
            if receiver is not None:
                function.kind, function.extends = "function", "this"
                scopes.bind("this", declared=receiver)
                scopes.show("this", Name("this", defined.scope))
            elif function.kind == "method":
                scopes.show("this", None)
            _signature_and_body(walker, node, function)
    is_private = scopes.index == 0 and function.final
    _, called, extending = _keys(function.name)
    for key in (called, extending) if receiver else (called,):
        scopes.bind(key, defined).private = is_private
    annotate(walker, defined, modifiers.annotations)
    is_static = scopes.index == 0 or any(each.name == "JvmStatic" for each in modifiers.annotations)
    if function.name == "main" and is_static and not is_private and receiver is None:
        definitions.mark_main(walker, defined, function)


def anonymous_function(walker: Walker, node: Node) -> Defined:
    function = definitions.new_function(walker, node, None, "function")
    with walker.scopes.enter(function) as defined:
        _signature_and_body(walker, node, function)
    return defined


def secondary_constructor(walker: Walker, node: Node) -> None:
    function = definitions.new_function(walker, node, None, "constructor", _documentation(node))
    found = walker.scopes.enclosing(Class)
    function.name = found[1].name if found else ""
    with walker.scopes.enter(function) as defined:
        _signature_and_body(walker, node, function)
        if call := first(node, "constructor_delegation_call"):
            chained = definitions.chained_constructor(walker, call)
            calls.invoke(walker, chained, arguments(call), call, "new")
        walker.visit(first(node, "statements"))
    walker.scopes.bind(CONSTRUCTOR, defined)


def _signature_and_body(walker: Walker, node: Node, function: Function) -> None:
    listed = first(node, "function_value_parameters")
    # A parameter's modifiers and default stand beside it in the list.
    children = [each for each in listed.children if not each.is_extra] if listed else []
    for before, each, following in zip(children, children[1:], children[2:], strict=False):
        if each.type == "parameter":
            modifiers = before if before.type == "parameter_modifiers" else None
            default = following.next_named_sibling if following.type == "=" else None
            _parameter(walker, each, modifiers, default)
    function.returns.declared = stated(walker, node) or function.returns.declared
    body = first(node, "function_body")
    value = walker.visit(body)
    if first(body, "="):
        walker.facts.add_return(value)


def _parameter(walker: Walker, node: Node, listed: Node | None, default: Node | None) -> Variable:
    name, declared = walker.text(first(node, "simple_identifier")), stated(walker, node)
    modifiers = _modifiers(walker, listed)
    parameter = Parameter(name, default is not None, "vararg" in modifiers.keywords)
    declared = array_of(declared) if parameter.variadic else declared
    variable = walker.scopes.add_parameter(parameter, declared, walker.visit(default))
    annotate(walker, variable, modifiers.annotations)
    return variable


# Properties


def property_(walker: KotlinWalker, node: Node) -> None:
    home = walker.scopes.index
    target = first(node, "variable_declaration", "multi_variable_declaration")
    initial = after(node, "=") or first(node, "property_delegate")
    if home != 0 and type(walker.scopes.current) is not Class:
        declare_all(walker, target, walker.visit(initial))
        return
    modifiers, value = _modifiers(walker, first(node, "modifiers")), _initialize(walker, initial)
    name = first(target, "simple_identifier") or node
    with walker.scopes.region():
        _GENERICS.open(walker, node)
        receiver = walker.field(node, "receiver")
        definitions.open_extension(walker, node, receiver)
        holder, declared = walker.scopes.index if receiver else home, stated(walker, target)
        accessors = [each for each in _accessors(node) if first(each, "function_body")]
        for accessor in accessors:
            _accessor(walker, accessor, name, declared, holder)
        if not any(accessor.type == "getter" for accessor in accessors):
            _bind_property(walker, name, value, declared, holder)
    variable = walker.scopes.bind(walker.text(name), scope=holder)
    variable.private = holder == 0 and "private" in modifiers.keywords
    annotate(walker, variable, modifiers.annotations)


def _bind_property(
    walker: Walker, name: Node, value: Expression | None, declared: Expression | None, holder: int
) -> Variable:
    variable = walker.scopes.bind(walker.text(name), value, declared, holder)
    variable.line = line(name)
    if type(declared) is Signature:
        walker.scopes.all[holder].variables.setdefault(call_key(walker.text(name)), variable)
    return variable


def _accessors(node: Node) -> Iterator[Node]:
    """A property's getter and setter, which the grammar puts either inside it or after it."""
    yield from (each for each in node.named_children if each.type in _ACCESSORS)
    following = node.next_named_sibling
    while following is not None and (following.is_extra or following.type in _ACCESSORS):
        if not following.is_extra:
            yield following
        following = following.next_named_sibling


def _accessor(
    walker: Walker, node: Node, name: Node, declared: Expression | None, holder: int
) -> None:
    kind: FunctionKind = "getter" if node.type == "getter" else "setter"
    function = definitions.new_function(walker, node, name, kind, _documentation(node))
    function.returns.declared = declared
    with walker.scopes.enter(function) as defined:
        walker.scopes.bind("field", declared=declared)
        if parameter := first(first(node, "parameter_with_optional_type"), "simple_identifier"):
            walker.scopes.add_parameter(Parameter(walker.text(parameter)), declared)
        _signature_and_body(walker, node, function)
    walker.scopes.bind(function.name, defined, scope=holder)


# Modifiers and comments


def _modifiers(walker: Walker, listed: Node | None) -> Modifiers:
    keywords, annotations = [], []
    for modifier in parts(listed):
        if modifier.type != "annotation":
            keywords.append(walker.text(modifier))
            continue
        call = first(modifier, "constructor_invocation") or modifier
        name = walker.text(STATED_TYPE(call)).rpartition(".")[2]
        if name not in declarations.FOR_THE_COMPILER:
            named = stated(walker, call)
            value = definitions.annotation_value(walker, named, arguments(call), modifier)
            annotations.append(Annotation(name, value, modifier))
    return Modifiers(keywords, annotations)


def _documentation(node: Node) -> str:
    # The grammar puts a comment that follows the imports inside the last of them.
    above = node.prev_sibling
    while above is not None and above.type.startswith(("import_", "package_")) and above.children:
        above = above.children[-1]
    if above is None or "comment" not in above.type or end_line(above) + 1 < line(node):
        return ""
    return comment_text(text(above)) if above.type == "multiline_comment" else comment_above(node)
