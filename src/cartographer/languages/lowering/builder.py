"""Records a file's calls, mentions, stores and imports. It takes only their lines from nodes."""

from collections.abc import Iterable

from tree_sitter import Node

from cartographer.languages.lowering.scopes import Scopes
from cartographer.records.expressions import (
    Applied,
    Attribute,
    Defined,
    Expression,
    Imported,
    Join,
    Name,
    Receiver,
    Result,
    Scalar,
    Text,
    last_name,
)
from cartographer.records.facts import (
    Definition,
    Facts,
    Function,
    ImportFact,
    Mark,
    Mention,
    Site,
    SiteKind,
    Store,
    Variable,
)
from cartographer.records.layout import EntryKind

# Long enough for a query in SQL. Longer strings are data.
_LONGEST_TEXT = 4000


class FactsBuilder:
    """Collects one file's facts.

    Each fact is recorded in the scope, and under the guard, that `scopes` has reached.
    """

    def __init__(self, scopes: Scopes) -> None:
        self.built = Facts(scopes.all)
        self._scopes = scopes
        self._mentioned: set[tuple[Expression, int, bool]] = set()

    def call(
        self,
        callee: Expression | None,
        arguments: list[Expression | None],
        at: Node,
        kind: SiteKind = "call",
        keywords: dict[str, Expression | None] | None = None,
    ) -> Result:
        """Record a call. Its rarer fields are set through `site`."""
        sites, scopes = self.built.sites, self._scopes
        site = Site(callee, arguments, at.start_point[0] + 1, scopes.index, scopes.guard, kind)
        if keywords:
            site.keywords = keywords
        if kind == "new" and type(callee) is Applied:
            site.type_arguments = list(callee.arguments)
        sites.append(site)
        return Result(len(sites) - 1)

    def site(self, result: Result) -> Site:
        return self.built.sites[result.site]

    def operator(
        self, of: Expression | None, method: str, at: Node, *arguments: Expression | None
    ) -> Result | None:
        """Record syntax that calls a method without naming it, such as indexing or iteration."""
        if of is None or type(of) is Text or type(of) is Scalar:
            return None
        return self.call(Attribute(of, method), [*arguments], at, "operator")

    def decorate(self, target: Defined | Variable, decorator: Expression | None, at: Node) -> None:
        """Apply a decorator, annotation or attribute. One with arguments is a call's `Result`."""
        if isinstance(target, Variable):
            target.decorators += (self.call(decorator, [], at, "decorator").site,)
        elif isinstance(definition := self._scopes.all[target.scope], Definition):
            definition.decorators.append(self.call(decorator, [target], at, "decorator").site)

    def decorator_name(self, decorator: Expression | None) -> str:
        return last_name(self.site(decorator).callee if type(decorator) is Result else decorator)

    def add_return(self, value: Expression | None) -> None:
        """Record a value that the enclosing function returns."""
        found = self._scopes.enclosing(Function)
        if value is None or found is None:
            return
        found[1].returns.values.append(value)
        variable = self._scopes.local(value.name) if type(value) is Name else None
        for source in variable.values if variable else (value,):
            if type(source) is Result:
                self.site(source).returned = True

    def mention(self, expression: Expression, at: Node, assigned: bool = False) -> None:
        """Record a name or member that is used without being called, once for each scope."""
        mentions, scope = self.built.mentions, self._scopes.index
        self._mentioned.add((expression, scope, assigned))
        if len(self._mentioned) > len(mentions):
            mentions.append(Mention(expression, at.start_point[0] + 1, scope, assigned))

    def use(self, name: str, at: Node) -> Expression:
        """What a name stands for where it is read. It is mentioned unless it is a local."""
        scopes = self._scopes
        if shown := scopes.visible.get(name):
            return shown
        expression = Name(name, scopes.index if scopes.outer is None else scopes.outer)
        if scopes.local(name) is None:
            self.mention(expression, at)
        return expression

    def store(self, of: Expression | None, name: str, value: Expression | None) -> None:
        """Record `of.name = value`."""
        if of is not None and value is not None:
            self.built.stores.append(Store(of, name, value))

    def add_field(
        self, receiver: Receiver, name: str, value: Expression | None, at: Node
    ) -> Variable:
        """Record `self.name = value`, in a language where that is enough to make a field."""
        members = self._scopes.all[receiver.scope].variables
        if name not in members:
            members[name] = Variable([], late=True, line=at.start_point[0] + 1)
        return self._scopes.bind(name, value, scope=receiver.scope)

    def add_import(self, fact: ImportFact) -> Imported:
        self.built.imports.append(fact)
        return Imported(len(self.built.imports) - 1)

    def mark(self, kind: EntryKind, scope: int, line: int, detail: str) -> None:
        """Record code that starts a program by the language's conventions."""
        self.built.marks.append(Mark(kind, scope, line, detail))


def literal(content: str) -> Text:
    return Text(content[:_LONGEST_TEXT])


def joined(parts: Iterable[Expression | None]) -> Text | Join:
    """The pieces of one string. A `Text` is always among them, to tell it from a sum."""
    merged: list[Expression | None] = []
    for part in parts:
        if type(part) is Text and merged and type(previous := merged[-1]) is Text:
            merged[-1] = literal(previous.text + part.text)
        else:
            merged.append(part)
    if Text not in map(type, merged):
        merged.append(Text(""))
    return merged[0] if len(merged) == 1 and type(merged[0]) is Text else Join(tuple(merged))
