"""What the walk of a Go file remembers."""

from tree_sitter import Node

from cartographer.languages.lowering.grammar import Grammar
from cartographer.languages.lowering.walker import Walker
from cartographer.records.expressions import Expression, Imported


class GoWalker(Walker):
    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self.scopes.outer = 0
        self.top_level: list[Node] = []
        # The names that stand before a dot without being declared in a function.
        self.qualifiers: dict[str, None] = {}
        # The imports that state no name, by the name that their path suggests.
        self.unnamed_imports: dict[str, Imported] = {}
        # The scope that holds this file's methods of each type.
        self.method_scopes: dict[str, int] = {}

    def declare(self, name: str, value: Expression | None, type_: Expression | None = None) -> None:
        if name != "_":
            self.scopes.declare(name, value, type_)
