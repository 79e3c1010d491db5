"""C#'s namespaces, types and members."""

from tree_sitter import Node

from cartographer.languages.csharp import types
from cartographer.languages.csharp.expressions import INDEXER, initial_value, last_child, value_for
from cartographer.languages.csharp.types import CSharpWalker, stated
from cartographer.languages.documentation import comment_above
from cartographer.languages.lowering import calls
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.nominal import definitions
from cartographer.languages.nominal.definitions import Annotation, annotate
from cartographer.languages.syntax import first, line, parts, text
from cartographer.records.expressions import (
    Alias,
    Applied,
    Defined,
    Expression,
    Name,
    Signature,
    plain_name,
)
from cartographer.records.facts import (
    Block,
    Class,
    Function,
    FunctionKind,
    ImportFact,
    Namespace,
    Parameter,
)
from cartographer.records.keys import CONSTRUCTOR, explicit_key, extension_key

TYPES = (
    "class_declaration struct_declaration record_declaration interface_declaration enum_declaration"
)
_NAMED_TYPES = frozenset([*TYPES.split(), "delegate_declaration"])
_VIRTUAL = frozenset({"virtual", "abstract", "override"})
_SUFFIX = "Attribute"
_GENERICS = definitions.Generics("name", types.bound_of, types.type_parameters)


# Namespaces


def compilation_unit(walker: Walker, node: Node) -> None:
    statements = [each for each in node.named_children if each.type == "global_statement"]
    if statements:
        walker.facts.mark("program", 0, line(statements[0]), "top-level statements")
        with walker.scopes.enter(Block(0, {})):
            walker.visit_all(statements)
    walker.visit_all(each for each in node.named_children if each.type != "global_statement")


def namespace(walker: CSharpWalker, node: Node) -> None:
    outer = walker.namespace
    with walker.scopes.region():
        _open_namespace(walker, node)
        walker.field(node, "body")
    walker.namespace = outer


def file_namespace(walker: CSharpWalker, node: Node) -> None:
    _open_namespace(walker, node)
    walker.visit_all(parts(node)[1:])


def _open_namespace(walker: CSharpWalker, node: Node) -> None:
    """`A.B` is `B` inside `A`, so it sees the names of both."""
    scopes = walker.scopes
    for word in walker.field_text(node, "name").split("."):
        name = f"{_current_namespace(walker).shared}.{word.strip()}".removeprefix(".")
        scopes.index = walker.namespace = scopes.add(Namespace(scopes.index, {}, name))


def _current_namespace(walker: Walker) -> Namespace:
    found = walker.scopes.enclosing(Namespace)
    return found[1] if found else walker.scopes.module


def using(walker: Walker, node: Node) -> None:
    target, wildcards = (parts(node) or [node])[-1], _current_namespace(walker).wildcards
    name = walker.text(target).removeprefix("global::")
    if not first(node, "=", "static"):
        wildcards.append(walker.facts.add_import(ImportFact(name, "", line(node))))
        return
    module, _, member = name.rpartition(".")
    used: Expression
    if "<" in name:
        used = Alias(walker.type_of(target))
    else:
        used = walker.facts.add_import(ImportFact(module, member, line(node)))
    if first(node, "="):
        walker.scopes.bind(walker.field_text(node, "name"), used).private = True
    else:
        wildcards.append(used)


# Types


def class_(walker: CSharpWalker, node: Node) -> None:
    modifiers = _modifiers(walker, node)
    with walker.scopes.region():
        type_parameters = _GENERICS.open(walker, node)
        name = walker.child(node, "name")
        definition = definitions.new_class(walker, node, name, comment_above(node))
        definition.kind = "interface" if node.type == "interface_declaration" else "class"
        definition.public, definition.abstract = "public" in modifiers, "abstract" in modifiers
        definition.open, definition.type_parameters = "partial" in modifiers, type_parameters
        listed = [each for each in parts(first(node, "base_list")) if each.type != "argument_list"]
        bases = [walker.type_of(walker.child(each, "type") or each) for each in listed]
        definition.bases = [base for base in bases if base]
        members = parts(walker.child(node, "body"))
        walker.inner_types.update(_key(each) for each in members if each.type in _NAMED_TYPES)
        with walker.scopes.enter(definition) as defined:
            # An attribute's arguments may name the class's own constants.
            attributes = _attributes(walker, node)
            if parameters := first(node, "parameter_list"):
                _primary_constructor(walker, node, parameters)
            walker.visit_all(members)
    definitions.bind_class(walker, definition, defined, _key(node))
    annotate(walker, defined, attributes)


def _key(declaration: Node) -> str:
    name = text(declaration.child_by_field_name("name"))
    return types.type_key(name, len(parts(first(declaration, "type_parameter_list"))))


def _primary_constructor(walker: CSharpWalker, node: Node, listed: Node) -> None:
    """Its parameters are in scope throughout the class, as fields are."""
    function = definitions.new_function(walker, listed, walker.child(node, "name"), "constructor")
    with walker.scopes.enter(function) as defined:
        _parameters(walker, listed)
        bases = first(node, "base_list")
        if given := first(first(bases, "primary_constructor_base_type") or bases, "argument_list"):
            calls.invoke(walker, definitions.base_constructor(walker), parts(given), given)
    for name, parameter in function.variables.items():
        field = walker.scopes.bind(name, Name(name, defined.scope), parameter.declared)
        field.line, field.decorators = function.line, parameter.decorators
    walker.scopes.bind(CONSTRUCTOR, defined)


def enum_member(walker: Walker, node: Node) -> None:
    walker.scopes.bind(walker.field_text(node, "name"), declared=Defined(walker.scopes.index))


def delegate(walker: CSharpWalker, node: Node) -> None:
    with walker.scopes.region():
        names = _GENERICS.open(walker, node)
        parameters = [stated(walker, each) for each in parts(walker.child(node, "parameters"))]
        signature = Signature(tuple(parameters), stated(walker, node))
    walker.scopes.bind(_key(node), Alias(signature, tuple(names)))


def extension_block(walker: CSharpWalker, node: Node) -> None:
    """`extension(Parcel parcel) { ... }`. Its properties and static methods join the type."""
    receiver = first(node, "receiver_parameter") or node
    for member in parts(first(node, "extension_body")):
        if member.type == "method_declaration" and "static" not in _modifiers(walker, member):
            method(walker, member, receiver)
            continue
        with walker.scopes.region():
            _GENERICS.open(walker, node)
            extended = stated(walker, receiver)
            walker.scopes.declare_local(walker.field_text(receiver, "name"), None, extended)
            definitions.open_extension(walker, member, extended)
            walker.visit(member)


# Fields and properties


def fields(walker: CSharpWalker, node: Node) -> None:
    declaration, attributes = first(node, "variable_declaration") or node, _attributes(walker, node)
    declared = stated(walker, declaration)
    for each in parts(declaration)[1:]:
        name, value = walker.child(each, "name"), initial_value(walker, declared, each)
        annotate(walker, definitions.add_field(walker, name, value, declared), attributes)


def property_(walker: CSharpWalker, node: Node) -> None:
    name, declared = walker.child(node, "name"), stated(walker, node)
    bodies = _accessor_bodies(node)
    for kind, body in bodies:
        function = definitions.new_function(walker, node, name, kind, comment_above(node))
        function.public, function.returns.declared = _is_public(walker, node), declared
        function.final = _is_final(walker, node)
        with walker.scopes.enter(function) as defined:
            if kind == "setter":
                walker.scopes.add_parameter(Parameter("value"), declared)
            _body(walker, body, declared)
        walker.scopes.bind(_member_key(node, function.name), defined)
    if first(node, "explicit_interface_specifier"):
        return
    if all(kind != "getter" for kind, _ in bodies):
        definitions.add_field(walker, name, initial_value(walker, declared, node), declared)
    annotate(walker, walker.scopes.bind(walker.text(name)), _attributes(walker, node))


def indexer(walker: CSharpWalker, node: Node) -> None:
    name = first(node, "this")
    function = definitions.new_function(walker, node, name, "method", comment_above(node))
    function.name, function.public = INDEXER, _is_public(walker, node)
    with walker.scopes.enter(function) as defined:
        _parameters(walker, walker.child(node, "parameters"))
        function.returns.declared = declared = stated(walker, node)
        walker.scopes.bind("value", declared=declared)
        for _, body in _accessor_bodies(node):
            _body(walker, body, declared)
    walker.scopes.bind(INDEXER, defined)


def _accessor_bodies(node: Node) -> list[tuple[FunctionKind, Node]]:
    if arrow := first(node, "arrow_expression_clause"):
        return [("getter", arrow)]
    return [
        ("getter" if first(accessor, "get") else "setter", body)
        for accessor in parts(node.child_by_field_name("accessors"))
        if (body := accessor.child_by_field_name("body"))
    ]


# Methods


def method(walker: CSharpWalker, node: Node, receiver: Node | None = None) -> None:
    modifiers = _modifiers(walker, node)
    if "partial" in modifiers and not walker.child(node, "body"):
        return
    attributes = _attributes(walker, node)
    kind: FunctionKind = "static" if receiver or "static" in modifiers else "method"
    defined, function = _function(walker, node, kind, receiver)
    function.final = _is_final(walker, node)
    walker.scopes.bind(_member_key(node, function.name), defined)
    if function.extends:
        walker.scopes.bind(extension_key(function.name), defined, scope=walker.namespace)
    if function.name == "Main" and kind == "static":
        definitions.mark_main(walker, defined, function)
    annotate(walker, defined, attributes)


def constructor(walker: CSharpWalker, node: Node) -> None:
    defined, _ = _function(walker, node, "constructor")
    if "static" not in _modifiers(walker, node):
        walker.scopes.bind(CONSTRUCTOR, defined)


def unnamed_method(walker: CSharpWalker, node: Node) -> None:
    """An operator or a finaliser, whose calls count as its class's."""
    function = _function(walker, node, "static")[1]
    function.name = function.doc = ""


def local_function(walker: CSharpWalker, node: Node) -> None:
    attributes = _attributes(walker, node)
    defined, function = _function(walker, node, "function")
    # It can be called from above its declaration.
    found = walker.scopes.enclosing(Function)
    walker.scopes.bind(function.name, defined, scope=found[0] if found else 0).private = True
    annotate(walker, defined, attributes)


def lambda_(walker: CSharpWalker, node: Node) -> Defined:
    with walker.scopes.enter(definitions.new_function(walker, node, None, "function")) as defined:
        _parameters(walker, walker.child(node, "parameters"))
        walker.facts.add_return(walker.visit(last_child(node)))
    return defined


def _function(
    walker: CSharpWalker, node: Node, kind: FunctionKind, receiver: Node | None = None
) -> tuple[Defined, Function]:
    name, body = walker.child(node, "name"), walker.child(node, "body")
    function = definitions.new_function(walker, node, name, kind, comment_above(node))
    function.public = _is_public(walker, node)
    function.abstract = body is None and "extern" not in _modifiers(walker, node)
    with walker.scopes.enter(function) as defined:
        for holder in filter(None, (receiver and receiver.parent, node)):
            _GENERICS.bind(walker, holder)
        if receiver is not None:
            _parameter(walker, receiver)
        listed = walker.child(node, "parameters")
        _parameters(walker, listed)
        if receiver or (function.parameters and "this" in _modifiers(walker, parts(listed)[0])):
            function.extends, function.explicit_receiver = function.parameters.pop(0).name, True
        returns = walker.type_of(walker.child(node, "returns")) or stated(walker, node)
        function.returns.declared = returns
        if call := first(node, "constructor_initializer"):
            chained, given = definitions.chained_constructor(walker, call), call.children[-1]
            calls.invoke(walker, chained, parts(given), given)
        _body(walker, body, returns)
    return defined, function


def _body(walker: Walker, body: Node | None, returns: Expression | None) -> None:
    if body is not None and body.type == "arrow_expression_clause":
        walker.facts.add_return(value_for(walker, returns, last_child(body)))
    else:
        walker.visit(body)


def return_(walker: Walker, node: Node) -> None:
    found = walker.scopes.enclosing(Function)
    returns = found[1].returns.declared if found else None
    if type(returns) is Applied and plain_name(returns).endswith("Task") and returns.arguments:
        returns = returns.arguments[0]
    given = node.children[1] if node.child_count > 2 else None
    walker.facts.add_return(value_for(walker, returns, given))


def _parameters(walker: CSharpWalker, listed: Node | None) -> None:
    if listed is None:
        return
    if listed.type == "implicit_parameter":
        walker.scopes.add_parameter(Parameter(walker.text(listed)))
    for each in listed.named_children:
        if each.type == "parameter":
            _parameter(walker, each)
    # The parts of a `params` parameter stand directly in the list.
    if rest := walker.field_text(listed, "name"):
        walker.scopes.add_parameter(Parameter(rest, variadic=True), stated(walker, listed))


def _parameter(walker: CSharpWalker, node: Node) -> None:
    declared, is_optional = stated(walker, node), first(node, "=") is not None
    parameter = Parameter(walker.field_text(node, "name"), is_optional)
    default = initial_value(walker, declared, node) if is_optional else None
    variable = walker.scopes.add_parameter(parameter, declared, default)
    annotate(walker, variable, _attributes(walker, node))


# Modifiers and attributes


def _modifiers(walker: Walker, node: Node) -> list[str]:
    return [walker.text(each) for each in node.children if each.type == "modifier"]


def _member_key(node: Node, name: str) -> str:
    return explicit_key(name) if first(node, "explicit_interface_specifier") else name


def _is_final(walker: Walker, node: Node) -> bool:
    return not _in_interface(walker) and _VIRTUAL.isdisjoint(_modifiers(walker, node))


def _is_public(walker: Walker, node: Node) -> bool:
    return _in_interface(walker) or "public" in _modifiers(walker, node)


def _in_interface(walker: Walker) -> bool:
    holder = walker.scopes.current
    return type(holder) is Class and holder.kind == "interface"


def _attributes(walker: CSharpWalker, node: Node) -> list[Annotation]:
    """`[Key]` names the class `KeyAttribute`."""
    found = []
    for group in node.named_children:
        for each in parts(group) if group.type == "attribute_list" else ():
            spelling = walker.field_text(each, "name").partition("<")[0]
            if name := spelling.rpartition(".")[2].removesuffix(_SUFFIX):
                named = types.type_named(walker, name + _SUFFIX)
                arguments = parts(first(each, "attribute_argument_list"))
                value = definitions.annotation_value(walker, named, arguments, each)
                found.append(Annotation(name, value, each))
    return found
