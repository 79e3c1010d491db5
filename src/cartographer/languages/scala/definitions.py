"""Scala's classes, objects, methods and values."""

from collections.abc import Sequence

from tree_sitter import Node

from cartographer.languages.documentation import comment_above
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.nominal import definitions
from cartographer.languages.nominal.definitions import Annotation, annotate
from cartographer.languages.scala.expressions import invoke, statement
from cartographer.languages.scala.patterns import match
from cartographer.languages.scala.walker import CLASSES, ScalaWalker
from cartographer.languages.syntax import end_line, first, line, parts
from cartographer.records.expressions import Alias, Defined, Expression, Name, Typed
from cartographer.records.facts import Block, Class, Parameter, Variable
from cartographer.records.keys import CONSTRUCTOR, payload_key

_BODIES = ("template_body", "enum_body", "with_template_body")


def class_(walker: ScalaWalker, node: Node) -> None:
    """A companion's members are reached by the class's name, so they are lowered as its own."""
    scopes, companion = walker.scopes, walker.companion_of(node)
    if companion is not None and node.type == "object_definition":
        return
    annotations, body = _annotations(walker, node), first(node, *_BODIES)
    with walker.scopes.region():
        parameters = _GENERICS.open(walker, node)
        named = walker.child(node, "name")
        definition = definitions.new_class(walker, node, named, comment_above(node))
        definition.kind, definition.type_parameters = CLASSES[node.type], parameters
        definition.public = not _has(walker, node, "private")
        for each in filter(None, (node, companion)):
            definition.bases += _bases(walker, first(each, "extends_clause"))
        definition.requires = _bases(walker, first(body, "self_type"))
        if companion is not None:
            definition.line = min(definition.line, line(companion))
            definition.end_line = max(definition.end_line, end_line(companion))
        if _has(walker, node, "implicit") and (held := first(node, "class_parameters")):
            _extension(walker, node, held, parts(body))
            return
        with scopes.enter(definition) as defined:
            _construct(walker, node, definition)
            _members(walker, body)
            walker.constructors.pop(defined.scope, None)
            walker.in_companion.add(defined.scope)
            _members(walker, first(companion, *_BODIES))
    definitions.bind_class(walker, definition, defined)
    annotate(walker, defined, annotations)


def _bases(walker: Walker, clause: Node | None) -> list[Expression]:
    """A later trait hides the members of an earlier one."""
    pending, found = parts(clause), []
    for each in pending:
        if each.type in ("compound_type", "applied_constructor_type"):
            pending += parts(each)
        elif "type" in each.type and (base := walker.visit(each)):
            found.append(base)
    return found[::-1]


def _construct(walker: ScalaWalker, node: Node, cls: Class) -> None:
    scopes, home = walker.scopes, walker.scopes.index
    lists = [each for each in node.named_children if each.type == "class_parameters"]
    if not lists:
        _call_base(walker, first(node, "extends_clause"))
        return
    function = definitions.new_function(walker, node, walker.child(node, "name"), "constructor")
    function.end_line = end_line(first(node, "extends_clause") or lists[-1])
    with scopes.enter(function) as defined:
        for position, (named, variable) in enumerate(_parameters(walker, lists)):
            value = Name(walker.text(named), defined.scope)
            field = scopes.bind(value.name, value, variable.declared, home)
            field.line, field.decorators = line(named), variable.decorators
            if first(node, "case") or node.type == "full_enum_case":
                scopes.bind(payload_key(cls.name, position), value, variable.declared, home)
        _call_base(walker, first(node, "extends_clause"))
    scopes.bind(CONSTRUCTOR, defined)
    walker.constructors[home] = defined.scope
    if first(node, "case"):
        scopes.bind("copy", definitions.generated_method(walker, node, Defined(home)))


def _call_base(walker: Walker, clause: Node | None) -> None:
    if lists := [each for each in parts(clause) if each.type == "arguments"]:
        invoke(walker, walker.visit(parts(clause)[0]), lists, "new")


def _members(walker: ScalaWalker, body: Node | None) -> None:
    for each in parts(body):
        if each.type == "self_type":
            walker.scopes.show(walker.text(each.children[0]), walker.scopes.receiver())
        elif each.type.endswith(("_definition", "_declaration", "_definitions")):
            walker.visit(each)
        else:
            with walker.scopes.inside(walker.constructor_scope):
                statement(walker, each)


def instance(walker: ScalaWalker, node: Node) -> Expression | None:
    """`new A(x)`, with any traits and members of its own."""
    made, body = parts(node)[0], first(node, *_BODIES)
    lists = [each for each in parts(node) if each.type == "arguments"]
    if body is None and made.type != "compound_type":
        cls = walker.visit(made)
        if lists:
            return invoke(walker, cls, lists, "new")
        return walker.facts.call(cls, [], node, "new")
    _call_base(walker, first(made, "applied_constructor_type") or node)
    return definitions.anonymous_class(walker, node, _bases(walker, node), parts(body))


def given(walker: ScalaWalker, node: Node) -> None:
    body, declared = walker.child(node, "body"), walker.field(node, "return_type")
    if body is not None and body.type in _BODIES:
        value: Expression | None = definitions.anonymous_class(
            walker, node, [declared], parts(body)
        )
    else:
        value = walker.visit(body)
    if name := walker.field_text(node, "name"):
        walker.scopes.declare(name, value, declared)


def extension(walker: ScalaWalker, node: Node) -> None:
    members = [each for each in node.children_by_field_name("body") if each.is_named]
    with walker.scopes.region():
        _GENERICS.open(walker, node)
        _extension(walker, node, first(node, "parameters"), members)


def _extension(walker: Walker, node: Node, held: Node | None, members: Sequence[Node]) -> None:
    """An `extension` or an implicit class, whose first parameter is the receiver."""
    with walker.scopes.enter(Block(walker.scopes.index, {})):
        receivers = _parameters(walker, [held] if held else [])
        added = definitions.new_class(walker, node, walker.child(node, "name"), "")
        added.kind, added.extends = "extension", receivers[0][1].declared if receivers else None
        with walker.scopes.enter(added):
            walker.visit_all(members)


def enum_case(walker: Walker, node: Node) -> None:
    _call_base(walker, first(node, "extends_clause"))
    definitions.add_field(walker, walker.child(node, "name"), None, Defined(walker.scopes.index))


def type_(walker: Walker, node: Node) -> None:
    with walker.scopes.region():
        parameters = _GENERICS.open(walker, node)
        alias = Alias(walker.field(node, "type"), tuple(parameters))
    name = walker.field_text(node, "name")
    # An opaque type's companion keeps the name.
    if not first(first(node, "modifiers") or node, "opaque_modifier"):
        walker.scopes.bind(name, alias)


def _type_parameters(walker: Walker, node: Node) -> list[Node]:
    listed = parts(first(node, "type_parameters"))
    return [each for each in listed if each.type.endswith(("identifier", "type_parameter"))]


def _upper_bound(parameter: Node) -> Node | None:
    bound = first(parameter, "upper_bound") or parameter.next_sibling
    return bound.children[-1] if bound and bound.type == "upper_bound" else None


_GENERICS = definitions.Generics("name", _upper_bound, _type_parameters)


# Methods and values


def function_(walker: ScalaWalker, node: Node) -> None:
    scopes, annotations = walker.scopes, _annotations(walker, node)
    lists = [each for each in node.named_children if each.type == "parameters"]
    named, body = walker.child(node, "name"), walker.child(node, "body")
    function = definitions.new_function(walker, node, named, "method", comment_above(node))
    function.public, function.abstract = not _has(walker, node, "private"), body is None
    key, holder = function.name, scopes.current
    if key == "this" and type(holder) is Class:
        key, function.name, function.kind = CONSTRUCTOR, holder.name, "constructor"
    elif all(map(_is_implicit, lists)):
        function.kind = "getter"
    elif scopes.index in walker.in_companion:
        function.kind = "static"
    with scopes.enter(function) as defined:
        _GENERICS.bind(walker, node)
        _parameters(walker, lists)
        function.returns.declared = walker.field(node, "return_type")
        walker.facts.add_return(walker.visit(body))
    variable = scopes.bind(key, defined)
    if function.kind == "getter" and type(holder) is not Class:
        variable.declared = function.returns.declared
    annotate(walker, defined, annotations)
    is_object = function.kind == "static" or (type(holder) is Class and holder.kind == "object")
    if (key == "main" and is_object) or any(each.name == "main" for each in annotations):
        definitions.mark_main(walker, defined, function)


def _is_implicit(listed: Node) -> bool:
    return first(listed, "implicit", "using") is not None


def _parameters(walker: Walker, lists: Sequence[Node]) -> list[tuple[Node, Variable]]:
    found = []
    for listed in lists:
        for each in parts(listed):
            if each.type.endswith("parameter") and (named := walker.child(each, "name")):
                stated, default = walker.child(each, "type"), walker.child(each, "default_value")
                is_repeated = stated is not None and stated.type == "repeated_parameter_type"
                is_optional = default is not None or _is_implicit(listed)
                parameter = Parameter(walker.text(named), is_optional, is_repeated)
                declared, value = walker.visit(stated), walker.visit(default)
                found.append((named, walker.scopes.add_parameter(parameter, declared, value)))
    return found


def value(walker: ScalaWalker, node: Node) -> None:
    """A `val` or a `var`."""
    pattern = walker.child(node, "pattern") or walker.child(node, "name")
    declared = walker.field(node, "type")
    with walker.scopes.inside(walker.constructor_scope):
        initial = walker.field(node, "value")
    if pattern is not None and pattern.type == "identifier":
        variable = definitions.add_field(walker, pattern, initial, declared)
        annotate(walker, variable, _annotations(walker, node))
    else:
        match(walker, pattern, Typed(declared, initial) if declared else initial)


def _has(walker: Walker, node: Node, modifier: str) -> bool:
    return modifier in walker.text(first(node, "modifiers")).replace("[", " ").split()


def _annotations(walker: Walker, node: Node) -> list[Annotation]:
    found = []
    for each in (each for each in node.named_children if each.type == "annotation"):
        named, lists = walker.field(each, "name"), parts(each)[1:]
        meant = invoke(walker, named, lists) if lists else named
        found.append(Annotation(walker.field_text(each, "name"), meant, each))
    return found
