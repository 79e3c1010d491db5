"""Walks a syntax tree, and gives each node to the handler that its grammar's table names."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import PurePath

from tree_sitter import Node

from cartographer.languages.lowering.builder import FactsBuilder
from cartographer.languages.lowering.grammar import Grammar, Handler
from cartographer.languages.lowering.scopes import Scopes
from cartographer.languages.syntax import field_ids, line, node_types, parts, source_of
from cartographer.records.expressions import Expression
from cartographer.records.facts import Class, Facts
from cartographer.records.graph import Guard

# Deeper nodes are put off until the walk ends, so that no nesting can exhaust the stack.
# Their calls are still recorded, but their values are lost.
_DEEPEST = 100
_QUOTED_WORD = re.compile(r"`[^`\s]+`")


class Walker:
    """The state of one file's walk. A language that needs more state adds it in a subclass."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.scopes = Scopes(ordered=grammar.ordered_locals)
        self.facts = FactsBuilder(self.scopes)
        # Most files have no type test, such as `instanceof`, and then conditions are not searched.
        self.tests_types = grammar.type_tests is not None
        self._handlers = _handlers_by_id(grammar)
        self._field_ids = field_ids(grammar.name)
        self._source = ""
        self._depth = 0
        self._postponed: list[tuple[Node, int, str]] = []

    def run(self, root: Node) -> Facts:
        self._source = source_of(root)
        if tests := self.grammar.type_tests:
            self.tests_types = self.contains(root, tests.hint)
        self.visit(root)
        while self._postponed:
            node, scope, self._source = self._postponed.pop()
            with self.scopes.inside(scope):
                self.visit(node)
        self.facts.built.has_errors = root.has_error
        if self.grammar.documented_by_class:
            classes = (scope for scope in self.scopes.all if type(scope) is Class)
            self.scopes.module.doc = next((each.doc for each in classes), "")
        return self.facts.built

    # Reading

    def text(self, node: Node | None) -> str:
        """The text of a node of the tree being read, in half the time that `syntax.text` takes."""
        if node is None:
            return ""
        spelling = self._source[node.start_byte : node.end_byte]
        return spelling if spelling.isascii() else spelling.encode("latin-1").decode()

    def starts_with(self, node: Node, pattern: re.Pattern[str]) -> bool:
        """Whether a node's text starts with a pattern in ASCII. The text is not copied."""
        return pattern.match(self._source, node.start_byte, node.end_byte) is not None

    def contains(self, node: Node, pattern: re.Pattern[str]) -> bool:
        return pattern.search(self._source, node.start_byte, node.end_byte) is not None

    def child(self, node: Node, field: str) -> Node | None:
        return node.child_by_field_id(self._field_ids[field])

    def field_text(self, node: Node, field: str) -> str:
        child = node.child_by_field_id(self._field_ids[field])
        return "" if child is None else self.text(child)

    @contextmanager
    def reading(self, root: Node) -> Iterator[list[Node]]:
        """Read another tree of the same grammar in a `with` block, which is given its parts."""
        outer, self._source = self._source, source_of(root)
        try:
            yield parts(root)
        finally:
            self._source = outer

    # Visiting

    def visit(self, node: Node | None) -> Expression | None:
        """Lower a node and give its value. If its handler fails, the rest of the file is kept."""
        if node is None:
            return None
        depth = self._depth
        if depth > _DEEPEST:
            self._postponed.append((node, self.scopes.index, self._source))
            return None
        self._depth = depth + 1
        try:
            value = self._handlers[node.kind_id](self, node)
        except Exception as error:
            self.facts.built.faults.append(_describe(error, node))
            value = None
        self._depth = depth
        return value

    def visit_all(self, nodes: Iterable[Node]) -> list[Expression | None]:
        # The lists are short, and a comprehension would cost a call of its own.
        values = []
        for node in nodes:
            if not node.is_extra:
                values.append(self.visit(node))  # noqa: PERF401
        return values

    def field(self, node: Node, field: str) -> Expression | None:
        child = node.child_by_field_id(self._field_ids[field])
        return None if child is None else self.visit(child)

    def guarded(self, node: Node | None, guard: Guard = "branch") -> Expression | None:
        """Visit code that runs only under a condition, or only while failing."""
        scopes = self.scopes
        outer = scopes.guard
        if outer != "failure":
            scopes.guard = guard
        value = self.visit(node)
        scopes.guard = outer
        return value

    def reference(self, node: Node | None) -> Expression | None:
        """Visit what is called or assigned to. It is not recorded as a mention."""
        if node is None:
            return None
        handler = self.grammar.references.get(node.type)
        return self.visit(node) if handler is None else handler(self, node)

    def type_of(self, node: Node | None) -> Expression | None:
        """Lower a node that stands for a type."""
        read_type = self.grammar.read_type
        return self.visit(node) if read_type is None or node is None else read_type(self, node)


class BacktickWalker(Walker):
    """For a language in which a word between backticks is an ordinary name."""

    def text(self, node: Node | None) -> str:
        spelling = Walker.text(self, node)
        return spelling[1:-1] if "`" in spelling and _QUOTED_WORD.fullmatch(spelling) else spelling


def walk(walker: Walker, node: Node) -> None:
    """Visit the children of a node that has no value of its own."""
    for child in node.named_children:
        walker.visit(child)


@cache
def _handlers_by_id(grammar: Grammar) -> dict[int, Handler]:
    """A type's number is quicker to look up than its name."""
    default = grammar.default or walk
    types = node_types(grammar.name)
    return {number: grammar.handlers.get(name, default) for number, name in types.items()}


def _describe(error: Exception, node: Node) -> str:
    """Which node failed, and where in its handler. It quotes nothing from the file."""
    trace = error.__traceback__
    while trace is not None and trace.tb_next is not None:
        trace = trace.tb_next
    assert trace is not None
    module = "/".join(PurePath(trace.tb_frame.f_code.co_filename).parts[-2:])
    return f"line {line(node)}: {node.type}: {type(error).__name__} at {module}:{trace.tb_lineno}"
