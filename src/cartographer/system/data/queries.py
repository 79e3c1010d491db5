"""The calls that read or write an entity through an ORM."""

from collections.abc import Iterator
from typing import NamedTuple

from cartographer.frameworks import rules
from cartographer.frameworks.patterns import matches
from cartographer.linking.definitions import functions_in
from cartographer.linking.values import ClassValue, FunctionValue, Instance, Slot, Subclass
from cartographer.records import expressions as form
from cartographer.records.endpoints import UNKNOWN
from cartographer.records.entities import Query
from cartographer.records.expressions import plain_name
from cartographer.records.graph import Exit
from cartographer.system.data.drafts import QueryCall
from cartographer.system.data.models import Models
from cartographer.system.program import Program
from cartographer.system.reader import Reader
from cartographer.system.selection import Match
from cartographer.system.terms import Call, Term

_LONGEST_CHAIN = 24
# A variable with more values than this is in generic code, and says nothing of one query.
_MOST_VALUES = 4


class _Subject(NamedTuple):
    name: str
    steps: tuple[str, ...] = ()
    on_row: bool = False


def read_queries(reader: Reader, models: Models) -> Iterator[QueryCall]:
    program = reader.program

    def read(rule: rules.Access, match: Match) -> _Subject | None:
        if rule.table:
            table = reader.text(match.term, rule.table)
            return _Subject(table) if table and UNKNOWN not in table else None
        picked = reader.pick(match.term, rule.model)
        return picked and _Chain(reader, models, reader.framework_of[rule]).subject(picked)

    for rule, match in reader.matches(rules.Access):
        if not rule.table and not models.found:
            continue
        for name, steps, on_row in reader.each_at(rule, match, read):
            unit, call = match.term.unit, match.term.call
            symbol = program.symbols.around(unit, match.scope)
            leaving = None
            if call and program.decorated_by(call):
                symbol = program.symbol_at(call)
            elif rule.member and isinstance(method := _defined(reader, match), FunctionValue):
                symbol = program.symbol_of(method)
            elif call and call.site.kind == "call" and not _runs_own_code(program, call):
                site, called = call.site, program.symbols.spell(unit, call.site.callee)
                leaving = Exit(symbol, site.line, "database", called, call.number, site.guard)
            query = Query(name, rule.kind, unit.path, match.line, symbol)
            yield QueryCall(query, leaving, steps, on_row)


def _defined(reader: Reader, match: Match) -> object:
    return next(iter(reader.each(lambda: reader.evaluator.origin(match.term).defined)), None)


def _runs_own_code(program: Program, call: Call) -> bool:
    """A path goes on into the project's own repository or `save`, instead of ending there."""
    functions = filter(None, (each.function for each in program.invocations(call)))
    return any(not each.unit.prelude and not each.definition.abstract for each in functions)


class _Chain:
    """Follows a chain of calls and variables back to the model at which it starts."""

    def __init__(self, reader: Reader, models: Models, framework: rules.Framework) -> None:
        self._program, self._models = reader.program, models.found
        self._containers = framework.queryable
        self._allowance = _LONGEST_CHAIN

    def subject(self, term: Term) -> _Subject | None:
        self._allowance -= 1
        if self._allowance < 0 or term.node is None:
            return None
        return self._model(term) or self._behind(term)

    def _model(self, term: Term) -> _Subject | None:
        if term.call and (model := self._models.get(term.call)):
            return _Subject(model.name)
        values = self._program.values(term)
        owners = {
            value if isinstance(value, ClassValue) else value.cls: type(value) is Instance
            for value in values
            if isinstance(value, (ClassValue, Instance, Subclass))
        }
        models = [(self._models[cls], row) for cls, row in owners.items() if cls in self._models]
        if len(models) == 1:
            return _Subject(models[0][0].name, on_row=models[0][1])
        if models or not self._containers:
            return None
        # A repository names its model in a base, as in `JpaRepository<Owner, Integer>`.
        lineage = (each for cls in owners for each in self._program.names.lineage(cls))
        bases = (Term(unit, b) for each in lineage for unit, part in each.parts for b in part.bases)
        return next(filter(None, map(self._contained, bases)), None)

    def _contained(self, declared: Term) -> _Subject | None:
        node = declared.node
        if type(node) is not form.Applied or not matches(plain_name(node), self._containers):
            return None
        classes = self._program.classes(declared.at(next(iter(node.arguments), None)))
        return next((_Subject(self._models[c].name) for c in classes if c in self._models), None)

    def _behind(self, term: Term) -> _Subject | None:
        node, site = term.node, term.site
        if site:
            given = [*(site.type_arguments or ()), *getattr(site.callee, "arguments", ())]
            if matches(plain_name(site.callee), self._containers):
                if site.arguments and type(named := site.arguments[0]) is form.Text:
                    return _Subject(named.text)
                terms = [term.at(each) for each in (*given, *site.arguments[:1])]
                return next(filter(None, map(self.subject, terms)), None)
            if site.kind == "new":
                return self.subject(term.at(site.callee))
            return self._through(term.at(site.callee))
        if isinstance(node, (form.Await, form.Typed)):
            return self.subject(term.at(node.of))
        if type(node) is form.Imported:
            meanings = self._program.names.imported(term.unit, node.index)
            slots = [each for each in meanings if type(each) is Slot]
        else:
            slots = [node] if type(node) is Slot else self._program.slots(term)
        # A row's field is followed as a relation, since its value only declares it.
        held = (self._held(slot) for slot in slots[:1] if slot.owner not in self._models)
        return next(held, None) or self._through(term)

    def _held(self, slot: Slot) -> _Subject | None:
        variable = slot.variable
        if found := self._contained(Term(slot.unit, variable.declared)):
            return found
        for getter in functions_in(slot):
            if getter.definition.kind == "getter":
                return self._contained(Term(slot.unit, getter.definition.returns.declared))
        values = variable.values if len(variable.values) <= _MOST_VALUES else ()
        return next(filter(None, (self.subject(Term(slot.unit, each)) for each in values)), None)

    def _through(self, member: Term) -> _Subject | None:
        node = member.node
        # A name in capitals, as in `Document.KINDS.get`, is a constant.
        if type(node) is not form.Attribute or plain_name(node).isupper():
            return None
        found = self.subject(member.at(node.of))
        return found and found._replace(steps=(*found.steps, plain_name(node)))
