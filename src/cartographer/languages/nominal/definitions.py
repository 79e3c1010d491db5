"""Classes, functions and their documentation."""

import html
import re
from collections.abc import Iterable, Sequence

from tree_sitter import Node

from cartographer.languages.documentation import comment_above
from cartographer.languages.nominal.statements import CALLED, Statements
from cartographer.languages.syntax import end_line, first, line
from cartographer.records.expressions import Attribute, Defined, Expression, TypeParameter
from cartographer.records.facts import Class, Facts, Function, FunctionKind, Mark

CONSTRUCTOR = "<new>"

# The name of each type parameter, and its bound.
TypeParameters = Sequence[tuple[str, Node | None]]

_INLINE_TAG = re.compile(r"\{@\w+ *#?([^{}]*)\}|<(?:see|\w*paramref) \w+=\"([^\"]*)\" */>")
_AFTER_SUMMARY = re.compile(r"<(?:(?<=.<)p>|/summary>|(?:param|returns|remarks)\b).*")
_MARKUP = re.compile(r"</?(?:[a-z]+|[a-z]+ [^<>]*) */?>")


class Definitions(Statements):
    def __init__(self) -> None:
        super().__init__()
        self.module.shared = ""

    def run(self, root: Node) -> Facts:
        facts = super().run(root)
        # A file is named for its first class, and documented there.
        self.module.doc = next((each.doc for each in self.scopes if type(each) is Class), "")
        return facts

    def new_class(self, node: Node, name: Node | None, generic: TypeParameters) -> Class:
        """A class that is not yet entered. The caller closes the scope of its type parameters."""
        if generic:
            self.open_scope()
            self.bind_type_parameters(generic)
        definition = Class(self.scope, {}, self.text(name), line(name or node), end_line(node))
        definition.doc = self.documentation(node)
        definition.type_parameters = [parameter for parameter, _ in generic]
        return definition

    def new_function(self, node: Node, name: Node | None, kind: FunctionKind) -> Function:
        doc = self.documentation(node) if name else ""
        if kind == "method" and type(self.scopes[self.scope]) is not Class:
            kind = "function"
        return Function(
            self.scope, {}, self.text(name), line(name or node), end_line(node), doc, kind=kind
        )

    def close_class(self, definition: Class, defined: Defined, home: int, key: str = "") -> None:
        """Go back to the scope that holds a class, and bind the class there."""
        is_whole = definition.kind == "class" and not definition.open
        if is_whole and definition.bases and CONSTRUCTOR not in definition.variables:
            # Constructors are not inherited, so the class stands for its default one.
            self.bind(CONSTRUCTOR, defined, scope=defined.scope)
        self.scope = home
        self.bind(key or definition.name, defined)

    def anonymous_class(
        self, node: Node, bases: Iterable[Expression | None], members: Iterable[Node]
    ) -> Defined:
        definition = Class(self.scope, {}, "", line(node), end_line(node), kind="object")
        definition.bases, definition.public = [base for base in bases if base], False
        with self.enter(definition) as defined:
            self.members(members)
        return defined

    def members(self, nodes: Iterable[Node]) -> None:
        home = self.scope
        for node in nodes:
            self.visit(node)
            self.scope = home

    def bind_type_parameters(self, generic: TypeParameters) -> None:
        for name, bound in generic:
            self.bind(name, TypeParameter(name, self.type_(bound)))

    def bind_accessor(self, name: str, returns: Expression | None, node: Node) -> None:
        """Give the current class a method that has no source, as a record's accessor has none."""
        function = self.new_function(node, None, "method")
        function.returns.declared = returns
        with self.enter(function) as defined:
            self.bind(name + CALLED, defined, scope=function.parent)

    def own_constructor(self) -> Attribute | None:
        """What `this(...)` calls. It is reached through the class, so no subclass overrides it."""
        receiver = self.receiver()
        return Attribute(Defined(receiver.scope), CONSTRUCTOR) if receiver else None

    def chained_constructor(self, node: Node) -> Attribute | None:
        """What a constructor's `this(...)`, `super(...)` or `base(...)` calls."""
        return (
            self.own_constructor() if first(node, "this") else Attribute(self.above(), CONSTRUCTOR)
        )

    def mark_main(self, defined: Defined, function: Function) -> None:
        self.facts.marks.append(Mark("program", defined.scope, function.line, function.name))

    def documentation(self, node: Node) -> str:
        return plain_text(comment_above(node))


def plain_text(comment: str) -> str:
    """A Javadoc or XML documentation comment's summary, without its tags."""
    if "<" in comment or "{@" in comment:
        summary = _INLINE_TAG.sub(
            lambda tag: tag[1] or tag[2] or "", _AFTER_SUMMARY.sub("", comment)
        )
        return " ".join(html.unescape(_MARKUP.sub("", summary)).split())
    return comment
