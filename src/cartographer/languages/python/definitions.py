"""Python's functions and classes."""

import re

from tree_sitter import Node

from cartographer.languages.documentation import first_paragraph
from cartographer.languages.lowering import lowers
from cartographer.languages.python.calls import Calls
from cartographer.languages.syntax import end_line, line, parts, text
from cartographer.records.expressions import (
    Applied,
    ClassOf,
    Container,
    Defined,
    Expression,
    Name,
    Receiver,
    TypeParameter,
    last_name,
)
from cartographer.records.facts import Class, Function, FunctionKind, Mark, Parameter

_GATEWAYS = {("environ", "start_response"): "WSGI", ("scope", "receive", "send"): "ASGI"}
_CLASS_METHODS = frozenset({"__new__", "__init_subclass__", "__class_getitem__"})
_MARKER_BASES = frozenset({"Generic", "Protocol", "ABC"})
_TYPE_VARIABLE = re.compile(r"_?([A-Z]{1,2}|\w*[a-z]T|T[A-Z][a-z]\w*)(_co|_contra)?")
_EMPTY_BODY = re.compile(r"\.\.\.|raise NotImplemented")


class Definitions(Calls):
    @lowers("decorated_definition")
    def decorated(self, node: Node) -> None:
        *listed, definition = parts(node)
        decorators = [(self.callee(part), part) for item in listed for part in parts(item)]
        names = [self.decorator_name(decorator) for decorator, _ in decorators]
        if "overload" in names:
            return
        if definition.type == "class_definition":
            defined = self.class_(definition)
        else:
            defined = self.function(definition, names)
        for (decorator, part), name in reversed(list(zip(decorators, names, strict=True))):
            if name not in ("staticmethod", "classmethod", "property", "setter", "deleter"):
                self.decorate(defined, decorator, part)

    @lowers("function_definition")
    def function(self, node: Node, decorators: list[str] | None = None) -> Defined:
        decorators = decorators or []
        name, body = self.field_text(node, "name"), node.child_by_field_name("body")
        home = self.scope
        kind = _kind(name, decorators) if type(self.scopes[home]) is Class else "function"
        function = Function(home, {}, name, line(node), end_line(node), docstring(body), kind=kind)
        function.public = is_public(name)
        function.abstract = "abstractmethod" in decorators or _is_empty(body)
        function.explicit_receiver = kind in ("method", "constructor") and name != "__new__"

        receiver: Expression | None = None
        if kind != "function" and "staticmethod" not in decorators:
            receiver = Receiver(home) if kind != "static" else ClassOf(Receiver(home))
            receiver = ClassOf(Receiver(home)) if name == "__new__" else receiver
        outer = self.known, self.redirected
        self.known, self.redirected = dict(self.known), {}
        with self.enter(function) as defined:
            self._type_parameters(node)
            self._parameters(node, receiver)
            function.returns.declared = self.annotation(node.child_by_field_name("return_type"))
            self.visit(body)
        self.known, self.redirected = outer

        self.bind(name, defined)
        taken = function.parameters if name == "__call__" or home == 0 else []
        if taken and (gateway := _GATEWAYS.get(tuple([parameter.name for parameter in taken]))):
            self.facts.marks.append(Mark("application", defined.scope, function.line, gateway))
        return defined

    @lowers("lambda")
    def lambda_(self, node: Node) -> Defined:
        outer = self.known
        self.known = dict(outer)
        with self.enter(Function(self.scope, {}, "", line(node), line(node))) as defined:
            self._parameters(node, None)
            self.give_back(self.field(node, "body"))
        self.known = outer
        return defined

    def _parameters(self, function: Node, receiver: Expression | None) -> None:
        for node in parts(function.child_by_field_name("parameters")):
            kind = node.type
            if kind.endswith("_separator"):
                continue
            spelling = self.text(node.named_child(0) if kind.endswith("_parameter") else node)
            name = spelling.lstrip("*")
            if receiver is not None and name == spelling:
                self.known[name], receiver = receiver, None
                continue
            receiver = None
            declared = self.annotation(node.child_by_field_id(self.field_ids["type"]))
            if spelling.startswith("**"):
                self.bind(name, Container("dict", (None, None)))
            elif spelling.startswith("*"):
                listed = Applied(Name("tuple", self.scope), (declared,)) if declared else None
                self.add_parameter(Parameter(name, variadic=True), listed)
            else:
                default = node.child_by_field_id(self.field_ids["value"])
                parameter = Parameter(name, optional=default is not None)
                self.add_parameter(parameter, declared, default and self._default(default))
            self.known.pop(name, None)

    def _default(self, node: Node) -> Expression | None:
        """A default is evaluated outside its function, so `f=f` names the outer `f`."""
        inner = self.scope
        self.scope = self.scopes[inner].parent
        value = self.visit(node)
        self.scope = inner
        return value

    def _type_parameters(self, definition: Node) -> list[str]:
        names = []
        for node in parts(definition.child_by_field_name("type_parameters")):
            name = self.text(node).partition(":")[0].strip("* ")
            bounds = parts(parts(node)[0])[1:] if ":" in self.text(node) else []
            self.bind(name, TypeParameter(name, self.annotation(bounds[0]) if bounds else None))
            names.append(name)
        return names

    @lowers("class_definition")
    def class_(self, node: Node) -> Defined:
        if node.child_by_field_name("type_parameters") is None:
            name, defined = self._class_body(node, [])
        else:
            with self.block():
                name, defined = self._class_body(node, self._type_parameters(node))
        self.bind(name, defined)
        return defined

    def _class_body(self, node: Node, type_parameters: list[str]) -> tuple[str, Defined]:
        name, body = self.field_text(node, "name"), node.child_by_field_name("body")
        listed = parts(node.child_by_field_name("superclasses"))
        bases = [base for part in listed if (base := self._base(part)) is not None]
        definition = Class(self.scope, {}, name, line(node), end_line(node), docstring(body))
        definition.public = is_public(name)
        definition.bases = [base for base in bases if last_name(base) not in _MARKER_BASES]
        definition.type_parameters = type_parameters or _implied_type_parameters(bases)
        if any(last_name(base) == "Protocol" for base in bases):
            definition.kind = "protocol"
        with self.enter(definition) as defined:
            self.visit(body)
        return name, defined

    def _base(self, node: Node) -> Expression | None:
        return (
            self.visit(node) if node.type in ("call", "keyword_argument") else self.annotation(node)
        )


def docstring(body: Node | None) -> str:
    statement = body.named_child(0) if body and body.named_child_count else None
    while statement is not None and statement.is_extra:
        statement = statement.next_named_sibling
    if statement is not None and statement.type == "expression_statement":
        statement = statement.named_children[0]
    if statement is None or statement.type != "string":
        return ""
    written = "".join([text(piece) for piece in statement.named_children[1:-1]])
    return first_paragraph(written.replace("\\\n", ""))


def is_public(name: str) -> bool:
    return not name.startswith("_") or name.endswith("__")


def _kind(name: str, decorators: list[str]) -> FunctionKind:
    if name in ("__init__", "__new__"):
        return "constructor"
    if "setter" in decorators or "deleter" in decorators:
        return "setter"
    if any(decorator.lower().endswith(("property", "reify")) for decorator in decorators):
        return "getter"
    is_static = "staticmethod" in decorators or "classmethod" in decorators
    return "static" if is_static or name in _CLASS_METHODS else "method"


def _is_empty(body: Node | None) -> bool:
    count = body.named_child_count if body else 0
    last = body.named_child(count - 1) if body and 0 < count <= 2 else None
    return _EMPTY_BODY.match(text(last)) is not None


def _implied_type_parameters(bases: list[Expression]) -> list[str]:
    """The names in `Generic[K, V]`, or else those of the bases' arguments that look like one."""
    generic = [base for base in bases if type(base) is Applied]
    for base in generic:
        if last_name(base) in _MARKER_BASES:
            return [last_name(argument) for argument in base.arguments]
    names = [last_name(argument) for base in generic for argument in base.arguments]
    return [name for name in dict.fromkeys(names) if _TYPE_VARIABLE.fullmatch(name)]
