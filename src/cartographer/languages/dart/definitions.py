"""Dart's classes, functions and fields. A member's annotations and body are its siblings."""

from itertools import takewhile

from tree_sitter import Node

from cartographer.languages.dart.expressions import after, call, last_of
from cartographer.languages.dart.statements import return_
from cartographer.languages.dart.types import stated, types_among
from cartographer.languages.documentation import comment_above
from cartographer.languages.lowering.definitions import new_function
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.nominal import definitions
from cartographer.languages.nominal.definitions import Annotation, annotate
from cartographer.languages.syntax import end_line, first, parts
from cartographer.records.expressions import Alias, Attribute, Defined, Expression, Name
from cartographer.records.facts import Class, FunctionKind, Parameter
from cartographer.records.keys import CONSTRUCTOR

VARIABLE_LISTS = ("static_final_declaration_list", "initialized_identifier_list")
SIGNATURES: dict[str, FunctionKind] = {
    "function_signature": "method",
    "operator_signature": "method",
    "getter_signature": "getter",
    "setter_signature": "setter",
    "constructor_signature": "constructor",
    "constant_constructor_signature": "constructor",
    "factory_constructor_signature": "constructor",
    "redirecting_factory_constructor_signature": "constructor",
}
_WRAPPERS = ("method_signature", "declaration")
_FOR_THE_COMPILER = frozenset({"override", "protected", "deprecated", "Deprecated", "pragma"})
_GENERICS = definitions.Generics(
    0, lambda parameter: first(first(parameter, "type_bound"), "type_identifier")
)


def class_(walker: Walker, node: Node) -> None:
    """A class, mixin, enum, extension or extension type."""
    scopes, annotations = walker.scopes, _annotations(walker, parts(node))
    body = first(node, "class_body", "enum_body", "extension_body")
    # Fields come first, since a constructor's `this.name` takes its type from one.
    members = sorted(parts(body), key=lambda each: not first(each, *VARIABLE_LISTS))
    with walker.scopes.region():
        parameters = _GENERICS.open(walker, node)
        named = first(node, "identifier")
        definition = definitions.new_class(walker, node, named, comment_above(node))
        definition.public, definition.type_parameters = definition.name[:1] != "_", parameters
        definition.abstract = first(node, "abstract", "sealed") is not None
        if node.type == "extension_declaration":
            definition.kind, definition.extends = "extension", stated(walker, node)
        else:
            definition.bases = _bases(walker, node)
        if first(node, "interface") or (
            definition.abstract and any(map(_is_plain_factory, members))
        ):
            definition.kind = "interface"
        with scopes.enter(definition) as defined:
            if held := first(node, "representation_declaration"):
                definitions.add_field(walker, first(held, "identifier"), None, stated(walker, held))
            walker.visit_all(members)
    if definition.kind != "extension":
        definitions.bind_class(walker, definition, defined)
    annotate(walker, defined, annotations)


def _is_plain_factory(member: Node) -> bool:
    """An abstract class's unnamed factory gives an instance of some subclass."""
    signature = first(member, *SIGNATURES)
    return first(signature, "factory") is not None and len(_names(signature or member)) == 1


def _bases(walker: Walker, node: Node) -> list[Expression]:
    """A later mixin hides the members of an earlier one, and those of the superclass."""
    parent = first(node, "superclass") or node
    mixins, interfaces = first(parent, "mixins"), first(node, "interfaces")
    bases = types_among(walker, mixins.children if mixins else ())[::-1]
    bases += types_among(walker, (*parent.children, *(interfaces.children if interfaces else ())))
    return [base for base in bases if base]


def type_alias(walker: Walker, node: Node) -> None:
    with walker.scopes.region():
        parameters = _GENERICS.open(walker, node)
        meant = next(iter(types_among(walker, after(node, "="))), None)
    if first(node, "="):
        name = walker.text(first(node, "type_identifier"))
        walker.scopes.bind(name, Alias(meant, tuple(parameters)))


def enum_constant(walker: Walker, node: Node) -> None:
    own = Defined(walker.scopes.index)
    definitions.add_field(walker, first(node, "identifier"), None, own)
    last_of(walker, parts(first(first(node, "argument_part") or node, "arguments")))


def fields(walker: Walker, node: Node) -> None:
    """The variables of one declaration, in a class or at the top level."""
    before = _preceding(node)
    declared = next(iter(types_among(walker, before)), None)
    member = node.parent if node.parent and node.parent.type in _WRAPPERS else None
    annotations = _annotations(walker, _preceding(member) if member else before)
    for each in parts(node):
        value = last_of(walker, after(each, "="))
        field = definitions.add_field(walker, first(each, "identifier"), value, declared)
        annotate(walker, field, annotations)


def _preceding(node: Node) -> list[Node]:
    """The earlier siblings that belong to the same declaration."""
    found: list[Node] = []
    earlier = node.prev_sibling
    while earlier is not None and (earlier.is_extra or not _ends_declaration(earlier)):
        found.append(earlier)
        earlier = earlier.prev_sibling
    return found[::-1]


def _ends_declaration(node: Node) -> bool:
    while node.children:
        node = node.children[-1]
    return node.type in (";", "{", "}")


# Functions


def function_(walker: Walker, node: Node) -> None:
    scopes, names = walker.scopes, _names(node)
    whole = node.parent if node.parent and node.parent.type in _WRAPPERS else node
    before = [each for each in _preceding(whole) if not each.is_extra]
    annotations, kind = _annotations(walker, before), SIGNATURES[node.type]
    holder = scopes.current
    if kind == "constructor" and type(holder) is Class and names:
        # The grammar takes a method without a result type for a constructor.
        kind = kind if walker.text(names[0]) == holder.name else "method"
    body = whole.next_named_sibling
    body = body if body is not None and body.type == "function_body" else None
    comment = comment_above(before[0] if before else whole)
    function = definitions.new_function(walker, whole, names[-1] if names else None, kind, comment)
    if node.type == "operator_signature":
        spelling = takewhile(
            lambda each: each.type != "formal_parameter_list", after(node, "operator")
        )
        function.name = "".join(map(walker.text, spelling))
    function.end_line, function.public = end_line(body or whole), function.name[:1] != "_"
    function.abstract = body is None and kind != "constructor"
    if first(whole, "static") and kind == "method":
        function.kind = "static"
    home = scopes.index
    with scopes.enter(function) as defined:
        _GENERICS.bind(walker, node)
        _parameters(walker, node, home)
        if kind == "constructor":
            function.returns.declared = Defined(home)
            _initializers(walker, whole, node, home)
        else:
            function.returns.declared = stated(walker, node)
        _body(walker, body)
    key = CONSTRUCTOR if kind == "constructor" and len(names) == 1 else function.name
    variable = scopes.bind(key, defined)
    if home == 0 and kind == "getter":
        variable.declared = function.returns.declared
    annotate(walker, defined, annotations)
    if home == 0 and function.name == "main":
        definitions.mark_main(walker, defined, function)


def _names(signature: Node) -> list[Node]:
    """A function's name, or a constructor's class and its own name."""
    head = takewhile(lambda each: each.type != "formal_parameter_list", signature.children)
    return [each for each in head if each.type == "identifier"]


def closure(walker: Walker, node: Node) -> Defined:
    with walker.scopes.enter(new_function(walker, node)) as defined:
        _parameters(walker, node, None)
        _body(walker, first(node, "function_expression_body"))
    return defined


def _body(walker: Walker, node: Node | None) -> None:
    if node is not None:
        return_(walker, node)


def _parameters(walker: Walker, signature: Node, home: int | None) -> None:
    listed = first(signature, "formal_parameter_list")
    for each in (*parts(listed), *parts(first(listed, "optional_formal_parameters"))):
        if each.type == "formal_parameter":
            _parameter(walker, each, home, is_optional=each.parent != listed)


def _parameter(walker: Walker, node: Node, home: int | None, *, is_optional: bool) -> None:
    scopes, forwarded = walker.scopes, first(node, "constructor_param", "super_formal_parameter")
    name = walker.text(first(forwarded or node, "identifier"))
    declared = None if first(node, "formal_parameter_list") else stated(walker, node)
    given, following = [], node.next_sibling
    while following is not None and following.type not in (",", "}", "]", ")"):
        given.append(following)
        following = following.next_sibling
    if first(forwarded, "this") and home is not None:
        declared = scopes.bind(name, Name(name, scopes.index), scope=home).declared
    variable = scopes.add_parameter(Parameter(name, is_optional), declared, last_of(walker, given))
    if first(forwarded, "super"):
        walker.facts.store(scopes.receiver(), name, Name(name, scopes.index))
    annotate(walker, variable, _annotations(walker, parts(node)))


def _initializers(walker: Walker, whole: Node, signature: Node, home: int) -> None:
    if target := next(iter(types_among(walker, after(signature, "="))), None):
        walker.facts.call(target, [], signature)
    for entry in (*parts(first(whole, "initializers")), first(whole, "redirection")):
        if assigned := first(entry, "field_initializer"):
            value = last_of(walker, after(assigned, "="))
            walker.scopes.bind(walker.text(first(assigned, "identifier")), value, scope=home)
        elif entry is not None and first(entry, "super", "this"):
            owner = walker.scopes.super() if first(entry, "super") else Defined(home)
            name = walker.text(first(entry, "identifier")) or CONSTRUCTOR
            call(walker, Attribute(owner, name), entry)


def _annotations(walker: Walker, nodes: list[Node]) -> list[Annotation]:
    found = []
    for node in (each for each in nodes if each.type == "annotation"):
        name = walker.field_text(node, "name")
        if name not in _FOR_THE_COMPILER:
            named = walker.scopes.dotted(name)
            value = call(walker, named, node) if first(node, "arguments") else named
            found.append(Annotation(name, value, node))
    return found
