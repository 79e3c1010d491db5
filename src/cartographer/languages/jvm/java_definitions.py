"""Java's packages, imports, classes, fields and methods."""

from tree_sitter import Node

from cartographer.languages.documentation import comment_above
from cartographer.languages.jvm import declarations
from cartographer.languages.jvm.declarations import Modifiers, bind_import, imported
from cartographer.languages.lowering import values
from cartographer.languages.lowering.definitions import add_parameters
from cartographer.languages.lowering.grammar import of_type
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.nominal import definitions
from cartographer.languages.nominal.definitions import Annotation, annotate
from cartographer.languages.nominal.expressions import array_of
from cartographer.languages.syntax import first, parts
from cartographer.records.expressions import Attribute, Expression
from cartographer.records.facts import Class, FunctionKind, Parameter
from cartographer.records.keys import CONSTRUCTOR, method_key

_INTERFACES = ("interface_declaration", "annotation_type_declaration")
_NO_MODIFIERS = Modifiers()
_GENERICS = definitions.Generics(
    of_type("type_identifier"),
    lambda parameter: next(iter(parts(first(parameter, "type_bound"))), None),
    lambda walker, declaration: parts(walker.child(declaration, "type_parameters")),
)


def package(walker: Walker, node: Node) -> None:
    walker.scopes.module.shared = ".".join(_words(walker, node))


def import_(walker: Walker, node: Node) -> None:
    *owner, name = words = _words(walker, node)
    if first(node, "asterisk"):
        walker.scopes.module.wildcards.append(imported(walker, words, node))
    elif first(node, "static"):
        holder = imported(walker, owner, node)
        for key in (name, method_key(name)):
            bind_import(walker, key, Attribute(holder, key))
    else:
        bind_import(walker, name, imported(walker, words, node))


def _words(walker: Walker, node: Node) -> list[str]:
    return "".join(walker.text(first(node, "scoped_identifier", "identifier")).split()).split(".")


# Classes


def class_(walker: Walker, node: Node) -> None:
    modifiers = _modifiers(walker, node)
    is_public = _is_public(walker, modifiers)
    with walker.scopes.region():
        type_parameters = _GENERICS.open(walker, node)
        name = walker.child(node, "name")
        definition = definitions.new_class(walker, node, name, comment_above(node))
        definition.kind = "interface" if node.type in _INTERFACES else "class"
        definition.type_parameters, definition.public = type_parameters, is_public
        definition.abstract = "abstract" in modifiers.keywords
        interfaces = first(first(node, "super_interfaces", "extends_interfaces"), "type_list")
        bases = [walker.field(node, "superclass"), *values.types_in(walker, interfaces)]
        definition.bases = [base for base in bases if base]
        with walker.scopes.enter(definition) as defined:
            for component in parts(walker.child(node, "parameters")):
                field_name, declared = _name_and_type(walker, component)
                field = definitions.add_field(walker, field_name, None, declared)
                annotate(walker, field, _modifiers(walker, component).annotations)
            walker.field(node, "body")
            if node.type == "record_declaration":
                _add_accessors(walker, definition, node)
    definitions.bind_class(walker, definition, defined)
    annotate(walker, defined, modifiers.annotations)


def _add_accessors(walker: Walker, record: Class, node: Node) -> None:
    for name, field in list(record.variables.items()):
        if field.declared and method_key(name) not in record.variables:
            accessor = definitions.generated_method(walker, node, field.declared)
            walker.scopes.bind(method_key(name), accessor)


def enum_constant(walker: Walker, node: Node) -> None:
    name, arguments = walker.child(node, "name"), parts(walker.child(node, "arguments"))
    declarations.add_constant(walker, node, name, arguments, walker.child(node, "body"))


def variables(walker: Walker, node: Node) -> None:
    """The fields or locals of one declaration."""
    is_local = node.type == "local_variable_declaration"
    annotations = () if is_local else _modifiers(walker, node).annotations
    stated = walker.field(node, "type")
    for declarator in node.children_by_field_name("declarator"):
        name, value = walker.child(declarator, "name"), walker.field(declarator, "value")
        declared = dimensioned(stated, declarator)
        if is_local:
            walker.scopes.declare_local(walker.text(name), value, declared)
        else:
            annotate(walker, definitions.add_field(walker, name, value, declared), annotations)


def dimensioned(element: Expression | None, node: Node) -> Expression | None:
    """A type inside as many arrays as the node has pairs of brackets."""
    for dimensions in node.children_by_field_name("dimensions"):
        for _ in range(1 if dimensions.named_child_count else dimensions.child_count // 2):
            element = array_of(element)
    return element


# Methods


def method(walker: Walker, node: Node) -> None:
    modifiers, body = _modifiers(walker, node), walker.child(node, "body")
    is_private = "private" in modifiers.keywords
    kind: FunctionKind = "static" if "static" in modifiers.keywords else "method"
    if "constructor" in node.type:
        kind = "constructor"
    name = walker.child(node, "name")
    function = definitions.new_function(walker, node, name, kind, comment_above(node))
    function.public = _is_public(walker, modifiers)
    function.final = kind == "static" or is_private
    function.abstract = body is None and "native" not in modifiers.keywords
    with walker.scopes.enter(function) as defined:
        _GENERICS.bind(walker, node)
        add_parameters(walker, walker.child(node, "parameters"))
        function.returns.declared = walker.field(node, "type")
        walker.visit(body)
    walker.scopes.bind(CONSTRUCTOR if kind == "constructor" else method_key(function.name), defined)
    annotate(walker, defined, modifiers.annotations)
    is_launchable = function.kind in ("static", "function") and not is_private
    if function.name == "main" and is_launchable and len(function.parameters) <= 1:
        definitions.mark_main(walker, defined, function)


def parameter(walker: Walker, node: Node) -> None:
    name, declared = _name_and_type(walker, node)
    added = Parameter(walker.text(name), variadic=node.type == "spread_parameter")
    variable = walker.scopes.add_parameter(added, declared)
    annotate(walker, variable, _modifiers(walker, node).annotations)


def _name_and_type(walker: Walker, node: Node) -> tuple[Node, Expression | None]:
    if node.type == "spread_parameter":
        element = next((part for part in parts(node) if part.type != "modifiers"), None)
        return node.children[-1], array_of(walker.visit(element))
    return walker.child(node, "name") or node, dimensioned(walker.field(node, "type"), node)


# Modifiers


def annotation(walker: Walker, node: Node) -> Expression | None:
    named, arguments = walker.field(node, "name"), parts(walker.child(node, "arguments"))
    return definitions.annotation_value(walker, named, arguments, node)


def _modifiers(walker: Walker, node: Node) -> Modifiers:
    head = node.child(0) if node.child_count else None
    if head is None or head.type != "modifiers":
        return _NO_MODIFIERS
    keywords, annotations = [], []
    for modifier in head.children:
        if "annotation" not in modifier.type:
            keywords.append(modifier.type)
            continue
        name = walker.field_text(modifier, "name").rpartition(".")[2]
        if name not in declarations.FOR_THE_COMPILER:
            annotations.append(Annotation(name, walker.visit(modifier), modifier))
    return Modifiers(keywords, annotations)


def _is_public(walker: Walker, modifiers: Modifiers) -> bool:
    holder = walker.scopes.current
    if type(holder) is Class and holder.kind == "interface":
        return "private" not in modifiers.keywords
    return "public" in modifiers.keywords or "protected" in modifiers.keywords
