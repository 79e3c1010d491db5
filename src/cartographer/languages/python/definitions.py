"""Python's functions and classes."""

import re
from collections.abc import Sequence
from contextlib import nullcontext

from tree_sitter import Node

from cartographer.languages.documentation import first_paragraph
from cartographer.languages.lowering.calls import invoke
from cartographer.languages.lowering.definitions import new_class, new_function
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.python.annotations import add_metadata
from cartographer.languages.syntax import parts
from cartographer.records.expressions import (
    Applied,
    Attribute,
    ClassOf,
    Container,
    Defined,
    Expression,
    Name,
    Receiver,
    TypeParameter,
    last_name,
)
from cartographer.records.facts import Class, FunctionKind, Parameter

_GATEWAYS = {("environ", "start_response"): "WSGI", ("scope", "receive", "send"): "ASGI"}
_CLASS_METHODS = frozenset({"__new__", "__init_subclass__", "__class_getitem__"})
_MARKER_BASES = frozenset({"Generic", "Protocol", "ABC"})
# These decorators say what kind of function follows, and call no code of the project's.
_KIND_DECORATORS = ("staticmethod", "classmethod", "property", "setter", "deleter")
_TYPE_VARIABLE = re.compile(r"_?([A-Z]{1,2}|\w*[a-z]T|T[A-Z][a-z]\w*)(_co|_contra)?")
_EMPTY_BODY = re.compile(r"\.\.\.|raise NotImplemented")


def decorated(walker: Walker, node: Node) -> None:
    *listed, definition = parts(node)
    written = [part for item in listed if item.type == "decorator" for part in parts(item)]
    decorators = [walker.reference(part) for part in written]
    names = [walker.facts.decorator_name(decorator) for decorator in decorators]
    if "overload" in names:
        return
    if definition.type == "class_definition":
        defined = class_(walker, definition)
    else:
        defined = function(walker, definition, names)
    for part, decorator, name in reversed(list(zip(written, decorators, names, strict=True))):
        if name not in _KIND_DECORATORS:
            walker.facts.decorate(defined, decorator, part)


# Functions


def function(walker: Walker, node: Node, decorators: Sequence[str] = ()) -> Defined:
    scopes, name, body = walker.scopes, walker.field_text(node, "name"), walker.child(node, "body")
    home = scopes.index
    kind = _kind(name, decorators) if type(scopes.current) is Class else "function"
    definition = new_function(walker, node, name, docstring(walker, body), kind)
    definition.public = is_public(name)
    definition.abstract = "abstractmethod" in decorators or _is_empty(walker, body)
    definition.explicit_receiver = kind in ("method", "constructor") and name != "__new__"

    listed = parts(walker.child(node, "parameters"))
    with scopes.enter(definition) as defined:
        _type_parameters(walker, node)
        if kind != "function" and "staticmethod" not in decorators and listed:
            own = _spelling(walker, listed[0])
            if own.isidentifier():
                takes_class = kind == "static" or name == "__new__"
                scopes.show(own, ClassOf(Receiver(home)) if takes_class else Receiver(home))
                listed = listed[1:]
        for each in listed:
            if each.type in walker.grammar.parameters:
                parameter(walker, each)
        if stated := walker.child(node, "return_type"):
            definition.returns.declared = walker.type_of(stated)
        walker.visit(body)

    scopes.bind(name, defined)
    taken = definition.parameters if name == "__call__" or home == 0 else []
    if taken and (gateway := _GATEWAYS.get(tuple([each.name for each in taken]))):
        walker.facts.mark("application", defined.scope, definition.line, gateway)
    return defined


def parameter(walker: Walker, node: Node) -> None:
    if node.type == "identifier":
        walker.scopes.add_parameter(Parameter(walker.text(node)))
        return
    scopes, spelling = walker.scopes, _spelling(walker, node)
    name, annotation = spelling.lstrip("*"), walker.child(node, "type")
    declared = annotation and walker.type_of(annotation)
    if spelling.startswith("**"):
        scopes.declare(name, Container("dict", (None, None)))
    elif spelling.startswith("*"):
        listed = Applied(Name("tuple", scopes.index), (declared,)) if declared else None
        scopes.add_parameter(Parameter(name, variadic=True), listed)
    else:
        given, default = walker.child(node, "value"), None
        if given is not None:
            # A default is evaluated outside its function, so `f=f` names the outer `f`.
            with scopes.inside(scopes.current.parent):
                default = walker.visit(given)
        variable = scopes.add_parameter(Parameter(name, given is not None), declared, default)
        if annotation is not None:
            add_metadata(walker, variable, annotation)


def _spelling(walker: Walker, parameter: Node) -> str:
    """A parameter's name, with any stars before it."""
    return walker.text(parameter.child(0) if parameter.type.endswith("_parameter") else parameter)


def _kind(name: str, decorators: Sequence[str]) -> FunctionKind:
    if name in ("__init__", "__new__"):
        return "constructor"
    if not decorators:
        return "static" if name in _CLASS_METHODS else "method"
    if "setter" in decorators or "deleter" in decorators:
        return "setter"
    if any(decorator.lower().endswith("property") for decorator in decorators):
        return "getter"
    is_static = "staticmethod" in decorators or "classmethod" in decorators
    return "static" if is_static or name in _CLASS_METHODS else "method"


def _is_empty(walker: Walker, body: Node | None) -> bool:
    if body is None or not 0 < (count := body.named_child_count) <= 2:
        return False
    return walker.starts_with(body.named_child(count - 1), _EMPTY_BODY)


def _type_parameters(walker: Walker, definition: Node) -> list[str]:
    names = []
    for node in parts(walker.child(definition, "type_parameters")):
        name, colon, _ = walker.text(node).partition(":")
        bounds = parts(node.child(0))[1:] if colon else []
        names.append(name.strip("* "))
        bound = walker.type_of(bounds[0]) if bounds else None
        walker.scopes.bind(names[-1], TypeParameter(names[-1], bound))
    return names


# Classes


def class_(walker: Walker, node: Node) -> Defined:
    scopes, name, body = walker.scopes, walker.field_text(node, "name"), walker.child(node, "body")
    listed = parts(walker.child(node, "superclasses"))
    keywords = [part for part in listed if part.type == "keyword_argument"]
    with scopes.block() if walker.child(node, "type_parameters") else nullcontext():
        type_parameters = _type_parameters(walker, node)
        bases = [base for part in listed if (base := _base(walker, part)) is not None]
        definition = new_class(walker, node, name, docstring(walker, body))
        definition.public = is_public(name)
        definition.bases = [base for base in bases if last_name(base) not in _MARKER_BASES]
        definition.type_parameters = type_parameters or _implied_type_parameters(bases)
        if any(last_name(base) == "Protocol" for base in bases):
            definition.kind = "protocol"
        with scopes.enter(definition) as defined:
            walker.visit(body)
    scopes.bind(name, defined)
    if keywords:
        invoke(walker, Attribute(defined, "__init_subclass__"), keywords, node, "operator")
    return defined


def _base(walker: Walker, node: Node) -> Expression | None:
    return walker.visit(node) if node.type == "call" else walker.type_of(node)


def _implied_type_parameters(bases: list[Expression]) -> list[str]:
    """The names in `Generic[K, V]`, or else those of the bases' arguments that look like one."""
    generic = [base for base in bases if type(base) is Applied]
    for base in generic:
        if last_name(base) in _MARKER_BASES:
            return [last_name(argument) for argument in base.arguments]
    names = [last_name(argument) for base in generic for argument in base.arguments]
    return [name for name in dict.fromkeys(names) if _TYPE_VARIABLE.fullmatch(name)]


def docstring(walker: Walker, body: Node | None) -> str:
    statement = body.named_child(0) if body and body.named_child_count else None
    while statement is not None and statement.is_extra:
        statement = statement.next_named_sibling
    if statement is not None and statement.type == "expression_statement":
        statement = statement.child(0)
    if statement is None or statement.type != "string":
        return ""
    written = "".join([walker.text(piece) for piece in statement.named_children[1:-1]])
    return first_paragraph(written.replace("\\\n", ""))


def is_public(name: str) -> bool:
    return not name.startswith("_") or name.endswith("__")
