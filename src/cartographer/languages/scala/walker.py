"""The state of a walk over a Scala file."""

from tree_sitter import Node

from cartographer.languages.lowering.grammar import Grammar
from cartographer.languages.lowering.walker import BacktickWalker
from cartographer.records.facts import ClassKind

CLASSES: dict[str, ClassKind] = {
    "class_definition": "class",
    "enum_definition": "class",
    "full_enum_case": "class",
    "trait_definition": "interface",
    "object_definition": "object",
}


class ScalaWalker(BacktickWalker):
    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        # The scope of each class's primary constructor, in which its fields are given values.
        self.constructors: dict[int, int] = {}
        self.in_companion: set[int] = set()
        self._siblings: dict[int, dict[tuple[str, bool], Node]] = {}

    @property
    def constructor_scope(self) -> int:
        """Where the statements of a class's body run. Elsewhere, the current scope."""
        return self.constructors.get(self.scopes.index, self.scopes.index)

    def companion_of(self, node: Node) -> Node | None:
        """The class beside an object of the same name, or the object beside a class."""
        parent = node.parent or node
        if parent.id not in self._siblings:
            self._siblings[parent.id] = {
                (self.field_text(each, "name"), each.type == "object_definition"): each
                for each in parent.named_children
                if each.type in CLASSES
            }
        wanted = self.field_text(node, "name"), node.type != "object_definition"
        return self._siblings[parent.id].get(wanted)
