"""The imports and annotations that Java and Kotlin spell alike."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from cartographer.languages.nominal.definitions import Definitions
from cartographer.languages.syntax import line
from cartographer.languages.verbs import UPPER_VERBS
from cartographer.records.expressions import (
    Attribute,
    Container,
    Defined,
    Either,
    Expression,
    last_name,
)
from cartographer.records.facts import Class, Function, ImportFact

_TESTS = frozenset({"Test", "ParameterizedTest", "RepeatedTest", "TestFactory"})
_FOR_THE_COMPILER = frozenset(
    {"Override", "SuppressWarnings", "Suppress", "Nullable", "NonNull", "NotNull", "OptIn"}
)


class Annotation(NamedTuple):
    type: Expression | None
    node: Node
    arguments: list[Expression | None]
    keywords: dict[str, Expression | None]


class Declarations(Definitions):
    def imported(self, words: Sequence[str], node: Node) -> Expression:
        """The package, class or nested class that a qualified name stands for."""
        count = 0
        while count < len(words) and not words[count][:1].isupper():
            count += 1
        outermost, *nested = words[count:] or [""]
        value: Expression = self.import_(ImportFact(".".join(words[:count]), outermost, line(node)))
        for word in nested:
            value = Attribute(value, word)
            self.mention(value, node)
        return value

    def bind_import(self, name: str, value: Expression) -> None:
        self.bind(name, value, scope=0).private = True

    def add_constant(
        self, node: Node, name: Node | None, arguments: list[Expression | None], body: Node | None
    ) -> None:
        """Add a constant to the current enum. One with a body is a subclass of the enum."""
        enum = Defined(self.scope)
        self.bind(self.text(name), declared=enum)
        if arguments:
            self.call(self.own_constructor(), arguments, node)
        if body is not None:
            subclass = self.new_class(node, name, ())
            subclass.bases = [enum]
            with self.enter(subclass):
                self.members(body.named_children)

    def annotate(self, defined: Defined, annotations: Sequence[Annotation]) -> None:
        if not annotations:
            return
        definition = self.scopes[defined.scope]
        named = {last_name(annotation.type): annotation for annotation in annotations}
        if type(definition) is Function:
            definition.test = not _TESTS.isdisjoint(named)
        for name, (callee, node, arguments, keywords) in named.items():
            if name in _FOR_THE_COMPILER:
                continue
            if name in UPPER_VERBS and "Path" in named:
                # JAX-RS states a route's method and its path in two annotations.
                _, _, arguments, keywords = named["Path"]
            elif name in ("RequestMapping", "Path") and type(definition) is Class:
                callee = Attribute(callee, "prefix")
            if name == "RequestMapping" and "method" in keywords:
                keywords = keywords | {"method": self._verbs(keywords["method"])}
            if arguments or keywords:
                callee = self.call(callee, arguments, node, "decorator")
                self.site(callee).keywords = keywords or None
            self.decorate(defined, callee, node)

    def _verbs(self, listed: Expression | None) -> Expression:
        """`RequestMethod.GET`, or an array of such constants, as text."""
        if type(listed) is Container:
            listed = listed.contents[0]
        options = listed.options if type(listed) is Either else (listed,)
        return self.literal(",".join(map(last_name, options)))
