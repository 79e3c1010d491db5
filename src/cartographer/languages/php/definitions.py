"""Classes, their members, and functions."""

import re

from tree_sitter import Node

from cartographer.languages.documentation import comment_above
from cartographer.languages.lowering.definitions import new_class, new_function
from cartographer.languages.php.annotations import annotate
from cartographer.languages.php.names import class_at, documented_type
from cartographer.languages.php.phpdoc import ARRAY, Tags, tags_above
from cartographer.languages.php.walker import PhpWalker
from cartographer.languages.syntax import first, line, parts
from cartographer.records.expressions import Applied, Defined, Expression, Name, TypeParameter
from cartographer.records.facts import Block, FunctionKind, Parameter
from cartographer.records.keys import method_key

_INSTANCE_ACCESSOR = re.compile(r"(?:get_?)?instance", re.IGNORECASE)
_CALLED_CLASS = re.compile(r"\b(?:new static|static::class|get_called_class)\b")


def class_(walker: PhpWalker, node: Node) -> Defined:
    scopes, tags = walker.scopes, tags_above(node)
    name, members = walker.child(node, "name"), parts(walker.child(node, "body"))
    with scopes.enter(Block(scopes.index, {})) if tags.templates else scopes.region():
        _bind_templates(walker, tags, node)
        definition = new_class(walker, node, walker.text(name), comment_above(node))
        definition.line, definition.type_parameters = line(name or node), list(tags.templates)
        definition.kind = "interface" if node.type == "interface_declaration" else "class"
        definition.abstract = first(node, "abstract_modifier") is not None
        definition.public = name is not None and "@internal" not in tags.comment
        definition.bases = _bases(walker, node, members)
        with scopes.enter(definition) as defined:
            for magic, source in tags.types.items():
                scopes.bind(magic[1:], declared=documented_type(walker, source, node))
            walker.visit_all(members)
    if name:
        scopes.bind(definition.name, defined, scope=walker.namespace)
    annotate(walker, defined, node, tags.comment)
    return defined


def _bases(walker: PhpWalker, node: Node, members: list[Node]) -> list[Expression]:
    """A trait's methods come before those of the parent class."""
    traits = [member for member in members if member.type == "use_declaration"]
    clauses = [*traits, first(node, "base_clause"), first(node, "class_interface_clause")]
    named = [base for clause in clauses for base in parts(clause) if base.type != "use_list"]
    return [base for each in named if (base := class_at(walker, each))]


def properties(walker: PhpWalker, node: Node) -> None:
    tags = tags_above(node)
    declared = _type(walker, node, "type", next(iter(tags.types.values()), ""))
    for element in node.named_children:
        if element.type == "property_element":
            name, value = walker.field_text(element, "name"), walker.field(element, "default_value")
            variable = walker.scopes.bind(name[1:], value, declared)
            variable.late, variable.line = True, line(element)
            annotate(walker, variable, node, tags.comment)
        elif element.type == "property_hook_list":
            walker.visit(element)


def constant(walker: PhpWalker, node: Node) -> None:
    children = parts(node)
    walker.scopes.bind(walker.text(children[0]), walker.visit(children[-1]))


def enum_case(walker: PhpWalker, node: Node) -> None:
    walker.scopes.bind(walker.field_text(node, "name"), walker.scopes.receiver())


def function(walker: PhpWalker, node: Node) -> Defined:
    scopes, name, body = walker.scopes, walker.child(node, "name"), walker.child(node, "body")
    tags = tags_above(node) if name else Tags()
    doc = comment_above(node) if tags.comment else ""
    definition = new_function(walker, node, walker.text(name), doc)
    definition.line = line(name or node)
    is_method = node.type == "method_declaration"
    if is_method:
        definition.kind, definition.abstract = _method_kind(definition.name, node), body is None
        definition.public = walker.text(first(node, "visibility_modifier")) in ("", "public")
    with scopes.enter(definition) as defined:
        if name:
            scopes.hide_all()
        _bind_templates(walker, tags, node)
        for parameter in parts(walker.child(node, "parameters")):
            _parameter(walker, parameter, tags)
        definition.returns.declared = _type(walker, node, "return_type", tags.types.get("", ""))
        if not definition.returns.declared and _is_late_bound_singleton(walker, name, body):
            definition.returns.declared = scopes.receiver()
        value = walker.visit(body)
        if node.type == "arrow_function":
            walker.facts.add_return(value)
    if name:
        holder = scopes.index if is_method else walker.namespace
        scopes.bind(method_key(definition.name), defined, scope=holder)
        annotate(walker, defined, node, tags.comment)
    return defined


def _is_late_bound_singleton(walker: PhpWalker, name: Node | None, body: Node | None) -> bool:
    """Whether it gives the one instance of whichever subclass it is called on."""
    is_accessor = _INSTANCE_ACCESSOR.fullmatch(walker.text(name))
    return bool(is_accessor and _CALLED_CLASS.search(walker.text(body)))


def _method_kind(name: str, node: Node) -> FunctionKind:
    if name == "__construct":
        return "constructor"
    return "static" if first(node, "static_modifier") else "method"


def _parameter(walker: PhpWalker, node: Node, tags: Tags) -> None:
    scopes, name = walker.scopes, walker.field_text(node, "name").lstrip("& ")
    declared = _type(walker, node, "type", tags.types.get(name, ""))
    default = walker.child(node, "default_value")
    is_variadic = node.type == "variadic_parameter"
    if is_variadic and declared:
        declared = Applied(Name(ARRAY, 0), (declared,))
    parameter = Parameter(name, default is not None, is_variadic)
    variable = scopes.add_parameter(parameter, declared, walker.visit(default))
    annotate(walker, variable, node, "")
    if node.type == "property_promotion_parameter" and (receiver := scopes.receiver()):
        field = scopes.bind(name[1:], Name(name, scopes.index), declared, receiver.scope)
        field.line, field.decorators = line(node), variable.decorators


def _type(walker: PhpWalker, node: Node, field: str, documented: str) -> Expression | None:
    """PHPDoc counts where it adds to the stated type, as it does with an array's elements."""
    declared = walker.type_of(walker.child(node, field))
    if declared is None or "<" in documented or "[]" in documented:
        return documented_type(walker, documented, node) or declared
    return declared


def _bind_templates(walker: PhpWalker, tags: Tags, node: Node) -> None:
    for name, bound in tags.templates.items():
        walker.scopes.bind(name, TypeParameter(name, documented_type(walker, bound, node)))
