"""Swift's imports, types, functions and properties."""

from collections.abc import Iterator

from tree_sitter import Node

from cartographer.languages.documentation import comment_above
from cartographer.languages.lowering.grammar import of_type
from cartographer.languages.nominal import definitions
from cartographer.languages.nominal.definitions import Annotation, annotate
from cartographer.languages.nominal.expressions import array_of
from cartographer.languages.swift.expressions import SUBSCRIPT, body
from cartographer.languages.swift.statements import match
from cartographer.languages.swift.types import stated
from cartographer.languages.swift.walker import SwiftWalker
from cartographer.languages.syntax import first, line, parts, split
from cartographer.records.expressions import Alias, Defined, Expression, Typed, TypeParameter
from cartographer.records.facts import (
    Class,
    ClassKind,
    Function,
    FunctionKind,
    ImportFact,
    Parameter,
    Variable,
)
from cartographer.records.keys import CONSTRUCTOR, payload_key

_KINDS: dict[str, ClassKind] = {"protocol": "interface", "extension": "extension"}
_FOR_THE_COMPILER = frozenset(
    {"available", "discardableResult", "objc", "inlinable", "inline", "MainActor", "Sendable"}
)
_GENERICS = definitions.Generics(0, of_type("user_type"))


def import_(walker: SwiftWalker, node: Node) -> None:
    module = walker.text(first(node, "identifier")).partition(".")[0]
    imported = walker.facts.add_import(ImportFact(module, "", line(node)))
    walker.scopes.module.wildcards.append(imported)


# Types


def type_(walker: SwiftWalker, node: Node) -> None:
    """A class, struct, enum, actor, protocol or extension."""
    named, scopes = walker.child(node, "name"), walker.scopes
    attributes = _attributes(walker, node)
    with walker.scopes.region():
        parameters = _GENERICS.open(walker, node)
        definition = definitions.new_class(walker, node, named, comment_above(node))
        definition.kind = _KINDS.get(walker.field_text(node, "declaration_kind"), "class")
        definition.public, definition.type_parameters = not _is_private(walker, node), parameters
        if definition.kind == "extension":
            definition.extends = walker.visit(named)
        listed = [each for each in node.children if each.type == "inheritance_specifier"]
        definition.bases = [*filter(None, walker.visit_all(listed))]
        # The type's extensions see its type parameters, as they do its members.
        definition.variables = {each: scopes.current.variables[each] for each in parameters}
        with scopes.enter(definition) as defined:
            walker.field(node, "body")
    if definition.kind != "extension":
        scopes.bind(definition.name, defined).private = scopes.index == 0 and not definition.public
        definition.public &= not _is_internal(walker, node)
    annotate(walker, defined, attributes)
    main = definition.variables.get("main")
    if main and any(each.name == "main" for each in attributes):
        for function in (each for each in main.values if type(each) is Defined):
            walker.facts.mark("program", function.scope, definition.line, "@main")


def type_alias(walker: SwiftWalker, node: Node) -> None:
    with walker.scopes.region():
        parameters = _GENERICS.open(walker, node)
        alias = Alias(stated(walker, node, "="), tuple(parameters))
    walker.scopes.bind(walker.field_text(node, "name"), alias)


def associated_type(walker: SwiftWalker, node: Node) -> None:
    word = walker.field_text(node, "name")
    walker.scopes.bind(word, TypeParameter(word, stated(walker, node)))


def enum_cases(walker: SwiftWalker, node: Node) -> None:
    scopes, case = walker.scopes, ""
    for child in parts(node):
        if child.type == "simple_identifier":
            case = walker.text(child)
            if (child.next_sibling or child).type != "enum_type_parameters":
                _bind(walker, case, Typed(Defined(scopes.index)))
        elif child.type == "enum_type_parameters":
            _bind(walker, case, definitions.generated_method(walker, child, Defined(scopes.index)))
            held = [each for each in parts(child) if each.type.endswith("_type")]
            for position, each in enumerate(held):
                scopes.bind(payload_key(case, position), declared=walker.visit(each))


# Functions


def function_(walker: SwiftWalker, node: Node) -> None:
    """A function, an initialiser, a deinitialiser or a subscript."""
    scopes, attributes = walker.scopes, _attributes(walker, node)
    code = first(node, "function_body", "computed_property")
    is_initializer = node.type == "init_declaration"
    if is_initializer and code is None:
        return
    named = walker.child(node, "name") if first(node, "func") else None
    named = named or first(node, "init", "deinit", SUBSCRIPT)
    kind: FunctionKind = "constructor" if is_initializer else "method"
    function = definitions.new_function(walker, node, named, kind, comment_above(node))
    function.public, function.abstract = not _is_private(walker, node), code is None
    function.final = not function.public
    with scopes.enter(function) as defined:
        _GENERICS.bind(walker, node)
        for each in node.named_children:
            if each.type == "parameter":
                _parameter(walker, each, is_labelled=function.name != SUBSCRIPT)
        function.returns.declared = stated(walker, node, "->")
        body(walker, first(code, "computed_getter") or code, function)
        walker.visit(first(code, "computed_setter"))
    variable = _bind(walker, CONSTRUCTOR if is_initializer else function.name, defined)
    variable.private = scopes.index == 0 and not function.public
    function.public &= not _is_internal(walker, node)
    annotate(walker, defined, attributes)


def _parameter(walker: SwiftWalker, node: Node, *, is_labelled: bool) -> None:
    word, declared = walker.field_text(node, "name"), stated(walker, node)
    label = walker.field_text(node, "external_name") or (word if is_labelled else "_")
    sign = node.next_sibling
    default = sign.next_named_sibling if sign and sign.type == "=" else None
    is_variadic = first(node, "...") is not None
    parameter = Parameter(word, default is not None, is_variadic, "" if label == "_" else label)
    value = walker.visit_as(default, declared)
    walker.scopes.add_parameter(parameter, array_of(declared) if is_variadic else declared, value)


def _bind(
    walker: SwiftWalker, word: str, value: Expression | None, declared: Expression | None = None
) -> Variable:
    """A method may share a property's name. The property's type is then just one more value."""
    is_shared = word in walker.scopes.current.variables
    variable = walker.scopes.bind(word, value, None if is_shared else declared)
    if is_shared and (own_type := declared or variable.declared):
        variable.values.append(Typed(own_type))
        variable.declared = None
    return variable


# Properties


def property_(walker: SwiftWalker, node: Node) -> None:
    scopes, attributes = walker.scopes, _attributes(walker, node)
    for pattern, annotation, initial, code in _declarators(node):
        declared = stated(walker, annotation)
        value, named = walker.visit_as(initial, declared), first(pattern, "simple_identifier")
        is_member = scopes.index == 0 or type(scopes.current) is Class
        if named is None:
            match(walker, pattern.children, value, binds=True)
        elif is_member:
            is_computed = code is not None and code.type == "computed_property"
            stored = not is_computed or scopes.index == 0
            variable = _bind(walker, walker.text(named), value, declared if stored else None)
            variable.line = line(named)
            variable.private = scopes.index == 0 and _is_private(walker, node)
            annotate(walker, variable, attributes)
            for kind, accessor in _accessors(code):
                function = definitions.new_function(walker, node, named, kind, comment_above(node))
                function.public = not _is_private(walker, node)
                variable.values.append(_accessor(walker, accessor, function, declared))
        else:
            walker.visit(code)
            scopes.declare_local(walker.text(named), value, declared)


def _declarators(node: Node) -> list[tuple[Node, Node | None, Node | None, Node | None]]:
    """Each pattern of `var a: A = x, b { ... }`, with its type, its value and its accessors."""
    groups: list[dict[str, Node]] = []
    for position, child in enumerate(node.children):
        if child.type == "pattern":
            groups.append({})
        if groups and child.is_named:
            role = "value" if node.field_name_for_child(position) == "value" else child.type
            groups[-1].setdefault("computed_property" if "didset" in role else role, child)
    return [
        (g["pattern"], g.get("type_annotation"), g.get("value"), g.get("computed_property"))
        for g in groups
    ]


def _accessors(code: Node | None) -> Iterator[tuple[FunctionKind, list[Node]]]:
    """The getter, and as one setter all that runs on an assignment."""
    if code is None:
        return
    if code.type == "computed_property":
        yield "getter", [first(code, "computed_getter") or code]
    kinds = ("computed_setter", "willset_clause", "didset_clause")
    if setters := [each for each in code.named_children if each.type in kinds]:
        yield "setter", setters


def _accessor(
    walker: SwiftWalker, clauses: list[Node], function: Function, declared: Expression | None
) -> Defined:
    with walker.scopes.enter(function) as defined:
        if function.kind == "getter":
            function.returns.declared = declared
        else:
            function.line = line(clauses[0])
            given = [walker.text(first(each, "simple_identifier")) for each in clauses]
            for word in filter(None, ("newValue", "oldValue", *given)):
                walker.scopes.declare_local(word, declared=declared)
        for clause in clauses:
            body(walker, clause, function)
    return defined


# Modifiers


def _is_private(walker: SwiftWalker, node: Node) -> bool:
    modifiers = parts(first(node, "modifiers"))
    return any(walker.text(each) in ("private", "fileprivate") for each in modifiers)


def _is_internal(walker: SwiftWalker, node: Node) -> bool:
    """Whether a top-level declaration is left out of the API that its file offers."""
    modifiers = set(map(walker.text, parts(first(node, "modifiers"))))
    return walker.has_api and walker.scopes.index == 0 and not modifiers & {"public", "open"}


def _attributes(walker: SwiftWalker, node: Node) -> list[Annotation]:
    found = []
    for attribute in (*parts(first(node, "modifiers")), *node.named_children[:1]):
        named = first(attribute, "user_type") if attribute.type == "attribute" else None
        if named and walker.text(named) not in _FOR_THE_COMPILER:
            value = _attribute(walker, named, attribute)
            found.append(Annotation(walker.text(named), value, attribute))
    return found


def _attribute(walker: SwiftWalker, named: Node, node: Node) -> Expression | None:
    """The grammar gives its arguments no nodes of their own."""
    callee, arguments, keywords = walker.visit(named), [], {}
    for *label, value in split(node.children[3:-1]):
        if len(label) == 2 and label[1].type == ":":
            keywords[walker.text(label[0])] = walker.visit(value)
        else:
            arguments.append(walker.visit(value))
    if not arguments and not keywords:
        return callee
    return walker.facts.call(callee, arguments, node, keywords=keywords)
