"""Classes, functions, their annotations and their documentation."""

import html
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from tree_sitter import Node

from cartographer.languages.lowering import calls, definitions
from cartographer.languages.lowering.grammar import Child
from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import first, line, parts
from cartographer.records.expressions import Attribute, Defined, Expression
from cartographer.records.facts import Block, Class, Facts, Function, FunctionKind, Variable
from cartographer.records.keys import CONSTRUCTOR

_INLINE_TAG = re.compile(r"\{@\w+ *#?([^{}]*)\}|<(?:see|\w*paramref) \w+=\"([^\"]*)\" */>")
_AFTER_SUMMARY = re.compile(r"<(?:(?<=.<)p>|/summary>|(?:param|returns|remarks)\b).*")
_MARKUP = re.compile(r"</?(?:[a-z]+|[a-z]+ [^<>]*) */?>")


class Annotation(NamedTuple):
    """An annotation or attribute, which has been visited and waits for its target."""

    name: str
    value: Expression | None  # Its class, or if it has arguments, the call of that.
    node: Node


def lower_file(walker: Walker, root: Node) -> Facts:
    """Until it declares a namespace, a file is in the global one."""
    walker.scopes.module.shared = ""
    return walker.run(root)


# Classes


def _type_parameters(walker: Walker, declaration: Node) -> list[Node]:
    return parts(first(declaration, "type_parameters"))


class Generics(NamedTuple):
    """Where a grammar keeps a declaration's type parameters, and each one's name and bound."""

    name: Child
    bound: Child
    listed: Callable[[Any, Node], Sequence[Node]] = _type_parameters

    def bind(self, walker: Walker, declaration: Node) -> None:
        """Bind them in the current scope, which is their function's."""
        if listed := self.listed(walker, declaration):
            definitions.bind_type_parameters(walker, listed, self.name, self.bound)

    def open(self, walker: Walker, declaration: Node) -> list[str]:
        """Bind them in a block that lasts until the region ends, and give their names."""
        listed = self.listed(walker, declaration)
        if not listed:
            return []
        walker.scopes.index = walker.scopes.add(Block(walker.scopes.index, {}))
        return definitions.bind_type_parameters(walker, listed, self.name, self.bound)


def new_class(walker: Walker, node: Node, name: Node | None, comment: str) -> Class:
    definition = definitions.new_class(walker, node, walker.text(name), plain_text(comment))
    definition.line = line(name or node)
    return definition


def bind_class(walker: Walker, definition: Class, defined: Defined, key: str = "") -> None:
    is_complete = definition.kind == "class" and not definition.open
    if is_complete and definition.bases and CONSTRUCTOR not in definition.variables:
        # Constructors are not inherited, so the class stands for its default one.
        walker.scopes.bind(CONSTRUCTOR, defined, scope=defined.scope)
    walker.scopes.bind(key or definition.name, defined)


def anonymous_class(
    walker: Walker, node: Node, bases: Iterable[Expression | None], members: Iterable[Node]
) -> Defined:
    definition = definitions.new_class(walker, node, kind="object")
    definition.bases, definition.public = [base for base in bases if base], False
    with walker.scopes.enter(definition) as defined:
        walker.visit_all(members)
    return defined


def open_extension(walker: Walker, node: Node, extended: Expression | None) -> None:
    """Until the region ends, a type's members need no receiver, and new members join the type."""
    if extended is not None:
        extension = definitions.new_class(walker, node, kind="extension")
        extension.extends = extended
        walker.scopes.index = walker.scopes.add(extension)


def add_field(
    walker: Walker, name: Node | None, value: Expression | None, declared: Expression | None
) -> Variable:
    variable = walker.scopes.declare(walker.text(name), value, declared)
    variable.line = line(name) if name else 0
    return variable


# Functions


def new_function(
    walker: Walker, node: Node, name: Node | None, kind: FunctionKind, comment: str = ""
) -> Function:
    if kind == "method" and type(walker.scopes.current) is not Class:
        kind = "function"
    function = definitions.new_function(walker, node, walker.text(name), plain_text(comment), kind)
    function.line = line(name or node)
    return function


def generated_method(walker: Walker, node: Node, returns: Expression | None) -> Defined:
    """A method that the compiler writes, such as a record's accessor. It is not a symbol."""
    function = new_function(walker, node, None, "method")
    function.returns.declared = returns
    return Defined(walker.scopes.add(function))


def own_constructor(walker: Walker) -> Attribute | None:
    """What `this(...)` calls. It is reached through the class, so no subclass overrides it."""
    found = walker.scopes.enclosing(Class)
    return Attribute(Defined(found[0]), CONSTRUCTOR) if found else None


def base_constructor(walker: Walker) -> Attribute:
    return Attribute(walker.scopes.super(), CONSTRUCTOR)


def chained_constructor(walker: Walker, node: Node) -> Attribute | None:
    """What a constructor's `this(...)`, `super(...)` or `base(...)` calls."""
    return own_constructor(walker) if first(node, "this") else base_constructor(walker)


def mark_main(walker: Walker, defined: Defined, function: Function) -> None:
    walker.facts.mark("program", defined.scope, function.line, function.name)


# Annotations and comments


def annotation_value(
    walker: Walker, named: Expression | None, arguments: Sequence[Node], node: Node
) -> Expression | None:
    return calls.invoke(walker, named, arguments, node) if arguments else named


def annotate(walker: Walker, target: Defined | Variable, annotations: Iterable[Annotation]) -> None:
    for annotation in annotations:
        walker.facts.decorate(target, annotation.value, annotation.node)


def plain_text(comment: str) -> str:
    """A Javadoc or XML documentation comment's summary, without its tags."""
    if "<" in comment or "{@" in comment:
        summary = _INLINE_TAG.sub(
            lambda tag: tag[1] or tag[2] or "", _AFTER_SUMMARY.sub("", comment)
        )
        return " ".join(html.unescape(_MARKUP.sub("", summary)).split())
    return comment
