"""What the walk of a Python file keeps track of, beyond what every language's does."""

from cartographer.languages.lowering.grammar import Grammar
from cartographer.languages.lowering.walker import Walker


class PythonWalker(Walker):
    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        # The scope to which `global` or `nonlocal` sends a name, by the scope that said so.
        self.redirected: dict[tuple[int, str], int] = {}
        self.is_type_checking = False
