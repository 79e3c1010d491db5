"""The models that the rules describe, with their fields and relations."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from cartographer.frameworks import rules
from cartographer.linking.values import ClassValue, Slot
from cartographer.records import expressions as form
from cartographer.records.endpoints import UNKNOWN
from cartographer.records.entities import Entity, Field, Relation
from cartographer.records.expressions import Expression, plain_name
from cartographer.records.keys import without_marks
from cartographer.system.reader import Reader
from cartographer.system.selection import Match
from cartographer.system.steps.names import name_of
from cartographer.system.terms import Call, Term, is_null, term_of

# Some ORMs take the name of a table in SQL's own quotes.
_QUOTES = '`"[]'


@dataclass
class Model:
    name: str
    place: Term
    table: str = ""
    default_table: str = ""
    fields: dict[str, Field] = field(default_factory=dict)
    relations: dict[str, Relation] = field(default_factory=dict)


class Models:
    """Collects the stored models that the rules select.

    Several rules may describe one model, as its class and its configuration do.
    """

    def __init__(self, reader: Reader) -> None:
        self._reader, self._program = reader, reader.program
        # By its class, or by the call that defines it.
        self.found: dict[ClassValue | Call, Model] = {}
        for rule, match in reader.matches(rules.Entity):
            reader.each_at(rule, match, self._add)
        self._heirs: dict[ClassValue | Call, list[Model]] = {}
        for key, model in self.found.items():
            for each in self._program.names.lineage(key) if type(key) is ClassValue else (key,):
                self._heirs.setdefault(each, []).append(model)
        for relation, match in reader.matches(rules.Relation):
            reader.each_at(relation, match, self._relate)

    def entities(self) -> Iterator[Entity]:
        for key, model in self.found.items():
            yield Entity(
                model.name,
                model.table or model.default_table,
                model.place.unit.path,
                self._program.line_of(model.place),
                tuple(model.fields.values()),
                tuple(model.relations.values()),
                (key.identifier or "") if type(key) is ClassValue else "",
            )

    def _add(self, rule: rules.Entity, match: Match) -> None:
        reader, term = self._reader, match.term
        picked = reader.pick(term, rule.model)
        key = self._key(picked) if picked else None
        if key is None:
            return
        is_class = isinstance(key, ClassValue)
        place = term_of(key) if isinstance(key, ClassValue) else key.term
        table = self._known(term, rule.table).strip(_QUOTES)
        name = self._known(term, rule.name) or (name_of(reader, place) if is_class else table)
        if not name:
            return
        is_new = key not in self.found
        model = self.found.setdefault(key, Model(name, place))
        model.table = model.table or table
        model.default_table = model.default_table or self._known(term, rule.default_table)
        holder = reader.pick(term, rule.fields) if rule.fields else place
        if holder and (is_new or rule.fields):
            for member, value in self._members(holder):
                self._describe(model, member, value, reader.framework_of[rule])

    def _key(self, term: Term) -> ClassValue | Call | None:
        """A call stands for itself only if the rule selected it."""
        if type(term.defined) is ClassValue:
            return term.defined
        if term.call and term.call == term.context.holder:
            return term.call
        origin = self._reader.evaluator.origin(term, enter_calls=False)
        if origin.call in self.found:
            return origin.call
        classes = self._program.classes(term)
        return next((c for c in classes if c.identifier and not c.unit.guest), None)

    def _known(self, term: Term, template: str) -> str:
        text = self._reader.text(term, template)
        return "" if UNKNOWN in text else text

    def _members(self, holder: Term) -> Iterator[tuple[str, Term]]:
        """The entries of a literal, or the variables of a class and of its ancestors."""
        names, evaluator = self._program.names, self._reader.evaluator
        cls = evaluator.origin(holder).defined
        if not isinstance(cls, ClassValue):
            yield from ((evaluator.text(k), value) for k, value in evaluator.fields.entries(holder))
            return
        for ancestor in names.lineage(cls):
            for unit, part in () if ancestor.unit.prelude else ancestor.parts:
                for key, variable in part.variables.items():
                    slot = names.definitions.slot(unit, variable, ancestor)
                    is_literal = ancestor.definition.kind == "object"
                    if key == without_marks(key) and (is_literal or _is_data(slot)):
                        yield key, Term(unit, slot)

    def _describe(self, model: Model, name: str, value: Term, framework: rules.Framework) -> None:
        """The first rule that holds for a member says what it is."""
        reader = self._reader
        if name in model.fields or name in model.relations or name.startswith("<"):
            return
        declared = spelled(value.node.variable.declared) if type(value.node) is Slot else ""

        def read(rule: rules.Field) -> Field | Relation | None:
            if not reader.holds(rule, value):
                return None
            own_name = self._known(value, rule.name) or name
            if not rule.target:
                return Field(own_name, self._known(value, rule.type) or declared)
            target = self._target(value, rule.target)
            target = model.name if target == "self" else target
            return Relation(own_name, target, rule.many) if target else None

        for rule in framework.field:
            found = next(reader.evaluator.choices.explore(partial(read, rule), 1))
            if isinstance(found, Field):
                model.fields[name] = found
            elif found:
                model.relations[name] = found
            if found:
                return

    def _relate(self, rule: rules.Relation, match: Match) -> None:
        term = match.term
        owner, target = self._reader.pick(term, rule.owner), self._target(term, rule.target)
        key = self._key(owner) if owner else None
        name = self._known(term, rule.name) or target
        for model in self._heirs.get(key, ()) if key and target else ():
            model.relations.setdefault(name, Relation(name, target, rule.many))

    def _target(self, term: Term, template: str) -> str:
        return self._known(term, template).replace("::", ".").replace("\\", ".").rpartition(".")[2]


def _is_data(slot: Slot) -> bool:
    variable = slot.variable
    return not any(type(value) in (form.Defined, form.Alias) for value in variable.values) or (
        variable.declared is not None
    )


def spelled(declared: Expression | None) -> str:
    """A type in one notation for every language, such as `List<Pet>`."""
    if type(declared) is form.Applied:
        return f"{spelled(declared.of)}<{', '.join(map(spelled, declared.arguments))}>"
    if type(declared) is form.Container:
        return f"{declared.kind}<{', '.join(map(spelled, declared.contents))}>"
    if type(declared) is form.Either:
        return " | ".join(filter(None, (spelled(o) for o in declared.options if not is_null(o))))
    return plain_name(declared)
