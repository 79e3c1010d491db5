"""The state of a walk over a Swift file."""

from tree_sitter import Node

from cartographer.languages.lowering.grammar import Grammar
from cartographer.languages.lowering.walker import BacktickWalker
from cartographer.languages.swift import PUBLIC_DECLARATION
from cartographer.records.expressions import Expression, Result, Typed


class SwiftWalker(BacktickWalker):
    def __init__(self, grammar: Grammar, text: str) -> None:
        super().__init__(grammar)
        # In a file with no `public` declaration, as in an app, all but the private ones count.
        self.has_api = PUBLIC_DECLARATION.search(text) is not None
        # By the offset at which an expression starts, the type that a leading `.member` belongs to.
        self.expected: dict[int, Expression | None] = {}

    def visit_as(self, node: Node | None, expected: Expression | None) -> Expression | None:
        if node is not None and expected is not None:
            self.expected[node.start_byte] = expected
        value = self.visit(node)
        if type(value) is Result and expected is not None:
            self.facts.site(value).also_returns = Typed(expected)
        return value
