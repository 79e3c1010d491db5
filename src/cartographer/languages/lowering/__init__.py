"""The walk that turns a syntax tree into facts. A language subclasses it with a method a node."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, TypeVar

from msgspec import Struct
from tree_sitter import Node

from cartographer.languages.syntax import Source, field_ids, line, parts, source_of
from cartographer.records.expressions import (
    Attribute,
    Defined,
    Expression,
    Imported,
    Name,
    Receiver,
    Result,
    Super,
    Text,
    either,
    last_name,
)
from cartographer.records.facts import (
    NO_SCOPE,
    Block,
    Class,
    Facts,
    Function,
    ImportFact,
    Mention,
    Namespace,
    Parameter,
    Scope,
    Site,
    SiteKind,
    Store,
    Variable,
)
from cartographer.records.graph import Guard

# Deeper nodes are walked afterwards, so no nesting can exhaust the stack. Their calls are kept.
_DEEPEST = 100
# Longer strings are messages or data, not routes or names.
_LONGEST_TEXT = 120

_Method = Callable[[Any, Node], Expression | None]
Common = Mapping[_Method, Sequence[str]]
_Handler = TypeVar("_Handler", bound=Callable[..., Expression | None])
_Kind = TypeVar("_Kind", bound=Block)


def lowers(*node_types: str) -> Callable[[_Handler], _Handler]:
    """Make a method the handler of these node types. Nodes without one are walked through."""

    def mark(handler: _Handler) -> _Handler:
        handler.__dict__["node_types"] = node_types
        return handler

    return mark


class Lowering:
    """Builds one file's facts. A handler returns its node's value, and records the rest."""

    # CPython slows every access once an instance's dictionary has 30 attributes. These stay out.
    __slots__ = (
        *("module", "scopes", "facts", "scope", "guard", "field_ids"),
        *("_depth", "_source", "_postponed", "_handlers_by_id", "_mentioned"),
    )

    grammar: str
    # The node types that a subclass leaves to each of the common handlers below.
    common: ClassVar[Common] = {}
    _handlers: ClassVar[dict[str, _Method]]
    # For each grammar, the handlers of the node types that have been met, by their numbers.
    _numbered: ClassVar[dict[str, dict[int, _Method]]]

    def __init_subclass__(cls) -> None:
        cls._handlers, cls._numbered = {}, {}
        for base in reversed(cls.__mro__):
            for handler, node_types in vars(base).get("common", {}).items():
                cls._handlers |= dict.fromkeys(node_types, handler)
            for name, member in vars(base).items():
                for node_type in getattr(member, "node_types", ()):
                    cls._handlers[node_type] = getattr(cls, name)

    def __init__(self) -> None:
        self.module = Namespace(NO_SCOPE, {})
        self.scopes: list[Scope] = [self.module]
        self.facts = Facts(self.scopes)
        self.scope = 0
        self.guard: Guard = "always"
        self._depth = 0
        self._source: Source = ""
        self._postponed: list[tuple[Node, int, Source]] = []
        # The numbers of node types and fields are much quicker to look up than their names.
        self._handlers_by_id = self._numbered.setdefault(self.grammar, {})
        self.field_ids = field_ids(self.grammar)
        self._mentioned: set[tuple[Expression, int, bool]] = set()

    def run(self, root: Node) -> Facts:
        self._source = source_of(root)
        self.visit(root)
        while self._postponed:
            node, self.scope, self._source = self._postponed.pop()
            self.visit(node)
        self.facts.has_errors = root.has_error
        return self.facts

    # Reading

    @contextmanager
    def reading(self, root: Node) -> Iterator[list[Node]]:
        """Read another tree of the same grammar in a `with` block, which is given its parts."""
        outer, self._source = self._source, source_of(root)
        yield parts(root)
        self._source = outer

    def text(self, node: Node | None) -> str:
        """The text of a node of the tree being read, in half the time that `syntax.text` takes."""
        return "" if node is None else self._source[node.start_byte : node.end_byte]

    def field_text(self, node: Node, name: str) -> str:
        child = node.child_by_field_id(self.field_ids[name])
        return "" if child is None else self._source[child.start_byte : child.end_byte]

    # Walking

    def visit(self, node: Node | None) -> Expression | None:
        if node is None:
            return None
        depth = self._depth
        if depth > _DEEPEST:
            self._postponed.append((node, self.scope, self._source))
            return None
        try:
            handler = self._handlers_by_id[node.kind_id]
        except KeyError:
            handler = self._handlers.get(node.type, Lowering.walk)
            self._handlers_by_id[node.kind_id] = handler
        self._depth = depth + 1
        value = handler(self, node)
        self._depth = depth
        return value

    def walk(self, node: Node) -> Expression | None:
        """Visit the children of a node that has no value of its own."""
        for child in node.named_children:
            self.visit(child)
        return None

    def visit_all(self, nodes: Iterable[Node]) -> list[Expression | None]:
        # The lists are short, and a comprehension would cost a call of its own.
        values = []
        for node in nodes:
            if not node.is_extra:
                values.append(self.visit(node))  # noqa: PERF401
        return values

    def field(self, node: Node, name: str) -> Expression | None:
        child = node.child_by_field_id(self.field_ids[name])
        return None if child is None else self.visit(child)

    def guarded(self, node: Node | None, guard: Guard = "branch") -> Expression | None:
        """Visit code that runs only under a condition, or only while failing."""
        if node is None:
            return None
        outer = self.guard
        if outer != "failure":
            self.guard = guard
        value = self.visit(node)
        self.guard = outer
        return value

    # Common handlers

    def last_value(self, node: Node) -> Expression | None:
        """Brackets, a sequence or a wrapper, whose value is that of its last part."""
        value = None
        for child in node.named_children:
            if not child.is_extra:
                value = self.visit(child)
        return value

    def branches(self, node: Node) -> Expression | None:
        """An `if`, as a statement or as an expression."""
        self.field(node, "condition")
        taken = self.guarded(node.child_by_field_id(self.field_ids["consequence"]))
        other = node.child_by_field_id(self.field_ids["alternative"])
        return taken if other is None else either(taken, self.guarded(other))

    def case(self, node: Node) -> None:
        for child in node.named_children:
            self.guarded(child)

    def throw(self, node: Node) -> None:
        for child in node.named_children:
            self.guarded(child, "failure")

    # Scopes

    def enter(self, scope: Scope) -> "_Inside":
        """Add a scope, and be inside it for a `with` block, which is given its `Defined`."""
        self.scopes.append(scope)
        return _Inside(self, len(self.scopes) - 1, self.scope, self.guard)

    def block(self) -> "_Inside":
        return self.enter(Block(self.scope, {}))

    def enclosing(self, kind: type[_Kind]) -> tuple[int, _Kind] | None:
        """The innermost scope of a kind, and its index."""
        index = self.scope
        while index != NO_SCOPE:
            scope = self.scopes[index]
            if type(scope) is kind:
                return index, scope
            index = scope.parent
        return None

    def receiver(self) -> Receiver | None:
        found = self.enclosing(Class)
        return Receiver(found[0]) if found else None

    def above(self) -> Super | None:
        receiver = self.receiver()
        return Super(receiver.scope) if receiver else None

    # Names

    def bind(
        self,
        name: str,
        value: Expression | None = None,
        declared: Expression | None = None,
        scope: int | None = None,
    ) -> Variable:
        """Declare a name in a scope, by default the current one, or add to its values."""
        variables = self.scopes[self.scope if scope is None else scope].variables
        variable = variables.get(name)
        if variable is None:
            variable = variables[name] = Variable([])
        if value is not None:
            variable.values.append(value)
        if declared is not None:
            variable.declared = declared
        return variable

    def add_parameter(
        self,
        parameter: Parameter,
        declared: Expression | None = None,
        default: Expression | None = None,
    ) -> None:
        """Give the current function a parameter. A variadic one's type is the whole list's."""
        function = self.scopes[self.scope]
        if type(function) is Function:
            function.parameters.append(parameter)
            self.bind(parameter.name, default, declared)

    def local(self, name: str) -> Variable | None:
        """The variable of that name declared so far in the enclosing functions and blocks."""
        scope = self.scopes[self.scope]
        while type(scope) is Function or type(scope) is Block:
            if name in scope.variables:
                return scope.variables[name]
            scope = self.scopes[scope.parent]
        return None

    def name(self, name: str, node: Node) -> Name:
        """A name that is used without being called."""
        expression = Name(name, self.scope)
        if self.local(name) is None:
            self.mention(expression, node)
        return expression

    def dotted(self, name: str, separator: str = ".") -> Expression:
        """The expression for a qualified name that is given as text."""
        words = name.split(separator)
        expression: Expression = Name(words[0], self.scope)
        for member in words[1:_DEEPEST]:
            expression = Attribute(expression, member)
        return expression

    def mention(self, expression: Expression, node: Node, assigned: bool = False) -> None:
        mentions = self.facts.mentions
        self._mentioned.add((expression, self.scope, assigned))
        if len(self._mentioned) > len(mentions):
            mentions.append(Mention(expression, line(node), self.scope, assigned))

    def store(self, of: Expression | None, name: str, value: Expression | None) -> None:
        if of is not None and value is not None:
            self.facts.stores.append(Store(of, name, value))

    def import_(self, fact: ImportFact) -> Imported:
        self.facts.imports.append(fact)
        return Imported(len(self.facts.imports) - 1)

    def literal(self, content: str) -> Text:
        return Text(content if len(content) <= _LONGEST_TEXT else "")

    # Calls

    def call(
        self,
        callee: Expression | None,
        arguments: list[Expression | None],
        node: Node,
        kind: SiteKind = "call",
    ) -> Result:
        """Record a call at a node's line. Its rarer fields are set through `site`."""
        sites = self.facts.sites
        sites.append(Site(callee, arguments, line(node), self.scope, self.guard, kind))
        return Result(len(sites) - 1)

    def site(self, result: Result) -> Site:
        return self.facts.sites[result.site]

    def operator(
        self, of: Expression | None, method: str, node: Node, *arguments: Expression | None
    ) -> Result | None:
        """Record syntax that calls a method without naming it, such as indexing or iteration."""
        if of is None or type(of) is Text:
            return None
        return self.call(Attribute(of, method), list(arguments), node, "operator")

    def decorate(self, defined: Defined, decorator: Expression | None, node: Node) -> None:
        """Apply a decorator, annotation or attribute. One with arguments is a call's `Result`."""
        definition = self.scopes[defined.scope]
        if isinstance(definition, (Class, Function)):
            definition.decorators.append(self.call(decorator, [defined], node, "decorator").site)

    def decorator_name(self, decorator: Expression | None) -> str:
        called = self.site(decorator).callee if type(decorator) is Result else decorator
        return last_name(called)

    def give_back(self, value: Expression | None) -> None:
        """Record a value that the enclosing function returns."""
        if value is not None and (found := self.enclosing(Function)):
            found[1].returns.values.append(value)
            variable = self.local(value.name) if type(value) is Name else None
            for source in variable.values if variable else (value,):
                if type(source) is Result:
                    self.site(source).returned = True


class _Inside(Struct):
    """Keeps a lowering inside a scope. A function's body starts unguarded."""

    lowering: Lowering
    scope: int
    outer_scope: int
    outer_guard: Guard

    def __enter__(self) -> Defined:
        self.lowering.scope = self.scope
        entered = self.lowering.scopes[self.scope]
        if type(entered) is Function and entered.name:
            self.lowering.guard = "always"
        return Defined(self.scope)

    def __exit__(self, *_: object) -> None:
        self.lowering.scope, self.lowering.guard = self.outer_scope, self.outer_guard
