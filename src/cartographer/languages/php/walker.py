"""The state of one PHP file's walk."""

from cartographer.languages.lowering.grammar import Grammar
from cartographer.languages.lowering.walker import Walker
from cartographer.records.expressions import Imported


class PhpWalker(Walker):
    """Scope 0 is the global namespace, to which a name falls back from a declared one."""

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self.scopes.module.shared = ""
        # The scope of the namespace that the walk is in.
        self.namespace = 0
        # The full name that each `use` line of that namespace abbreviates.
        self.aliases: dict[str, str] = {}
        self.imported_namespaces: dict[str, Imported] = {}
