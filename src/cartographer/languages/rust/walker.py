"""What the walk of a Rust file remembers."""

from cartographer.languages.lowering.grammar import Grammar
from cartographer.languages.lowering.walker import Walker
from cartographer.records.expressions import Expression
from cartographer.records.facts import Class, Namespace


class RustWalker(Walker):
    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        # Where items are bound and looked up: a module, or a function's block that has items.
        self.items = 0
        # The name and scope of each inline module around the current node, outermost first.
        self.modules: list[tuple[str, int]] = []
        self.self_type: Expression | None = None
        self.in_test = False
        # By path, and whether the import is only implied.
        self.imports: dict[tuple[str, bool], Expression] = {}

    @property
    def namespace(self) -> Namespace:
        found = self.scopes.enclosing(Namespace)
        return found[1] if found else self.scopes.module

    def bind_item(
        self, key: str, value: Expression | None, type_: Expression | None = None
    ) -> None:
        is_member = type(self.scopes.current) is Class
        self.scopes.bind(key, value, type_, self.scopes.index if is_member else self.items)
