"""What a member holds: an entry of a dictionary, a field of an object, a name in a module."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from cartographer.linking.definitions import functions_in
from cartographer.linking.values import ClassValue, External, FunctionValue, ModuleValue, Slot, Unit
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression
from cartographer.records.facts import Store
from cartographer.records.keys import (
    ANY_ENTRY,
    ANY_KEY,
    NEXT_ITEM,
    RANGE_KEY,
    is_spread,
    method_key,
    without_marks,
)
from cartographer.system.choices import Choices
from cartographer.system.program import Program
from cartographer.system.terms import Call, Context, Term, is_null

if TYPE_CHECKING:
    from cartographer.system.evaluation import Evaluator

_Owner = Call | ClassValue | ModuleValue | str
# A name that is assigned in more places than this, such as `name`, is not a setting.
_MOST_STORES = 200
_DEEPEST_SPREAD = 4


class Fields:
    """The evaluator's step back from `owner.name` to the value that was stored there."""

    def __init__(self, program: Program, choices: Choices, evaluator: Evaluator) -> None:
        self._program, self._choices, self._evaluator = program, choices, evaluator
        self._stores: dict[str, dict[_Owner, list[Term]]] = {}
        self._spreads = 0  # How many are being read inside one another.
        self._writers: dict[tuple[ClassValue, str], list[Term]] = {}

    def read(self, owner: Term, key: str) -> Term | None:
        found = self._evaluator.origin(owner)
        node, name = found.node, without_marks(key)
        if key in (ANY_ENTRY, ANY_KEY, RANGE_KEY) and type(found.defined) is ClassValue:
            return self._any_entry(found, key)
        if type(node) is form.Text and name in self._program.names.layout.text_members:
            return found
        if key in (NEXT_ITEM, RANGE_KEY):
            evaluator = self._evaluator
            return evaluator.any_item(found) if key == NEXT_ITEM else evaluator.any_key(found)
        if is_null(node):
            return None
        if copied := self._copied(found, key):
            return copied
        if type(node) is form.Collection and node.keys:
            return self._entry(found, node, name)
        if isinstance(module := found.defined, ModuleValue):
            names = self._program.names
            held = names.member(found.unit, module, key)
            held = held or names.member(found.unit, module, method_key(key))
            return self._evaluator.meaning(found, held) or self._stored(module, name)
        if type(node) is External and not (stored := self._stored(node.name, name)):
            return found.at(self._program.names.external_member(node, name)[0])
        if type(node) is External:
            return stored
        if (site := found.site) and name in (site.keywords or ()) and not self._constructor(found):
            return found.at((site.keywords or {})[name])
        classes = self._program.classes(found) or self._program.classes(owner)
        if classes:
            return self._of_class(found, self._choices.choose(tuple(classes), classes), key)
        return self._stored(found.call, name) if found.call else None

    def entries(self, owner: Term, depth: int = 0) -> list[tuple[Term, Term]]:
        """The keys and values of a dictionary, an object literal or a call's keywords."""
        found = self._evaluator.origin(owner)
        node, defined = found.node, found.defined
        if type(node) is form.Collection:
            return [(found.at(k), found.at(v)) for k, v in zip(node.keys, node.items, strict=False)]
        if isinstance(defined, ClassValue):
            slot = self._program.names.definitions.slot
            entries = []
            for key, variable in defined.definition.variables.items():
                value = found.at(slot(found.unit, variable, defined))
                if is_spread(key) and depth < _DEEPEST_SPREAD:
                    entries += self.entries(value, depth + 1)
                elif not key.startswith("<"):
                    entries.append((found.literal(without_marks(key)), value))
            return entries
        if isinstance(defined, ModuleValue):
            keys = [
                key for _, part in defined.parts for key in part.variables if key.isidentifier()
            ]
            return [(found.literal(key), held) for key in keys if (held := self.read(found, key))]
        keywords = found.site.keywords if found.site else None
        return [(found.literal(key), found.at(value)) for key, value in (keywords or {}).items()]

    def receiver(self, term: Term, receiver: form.Receiver | form.Super) -> Term | None:
        """What `self` stands for in this context, if that says more than its class does."""
        cls, given = term.unit.defined[receiver.scope], term.context.receiver
        holder = term.context.holder
        if given is None and holder is not None:
            given = self._receiver_of_caller(holder)
        if given is None or not isinstance(cls, ClassValue):
            return None
        if (given.unit, given.node) == (term.unit, term.node):
            return None
        lineage = self._program.names.lineage
        return given if any(cls in lineage(each) for each in self._program.classes(given)) else None

    def _receiver_of_caller(self, holder: Call) -> Term | None:
        for around in self._program.enclosing(holder.unit, holder.site.scope):
            caller = self._evaluator.arguments.chosen_caller(around)
            if caller and type(caller.site.callee) is form.Attribute:
                return Term(caller.unit, caller.site.callee.of)
        return None

    def _any_entry(self, literal: Term, part: str) -> Term | None:
        """The key or the value of an object literal's entry. Both are of the same entry."""
        entries = self.entries(literal)
        if not entries:
            return None
        key, value = self._choices.choose(("any entry", literal.defined), entries, wide=True)
        return key if part == RANGE_KEY else value

    def _copied(self, literal: Term, key: str) -> Term | None:
        """A member that an object literal takes from an object that is spread after its own."""
        defined = literal.defined
        members = defined.definition.variables if type(defined) is ClassValue else {}
        for own in reversed(members) if any(map(is_spread, members)) else ():
            if own == key:
                break
            if is_spread(own) and self._choices.spend() and self._spreads < _DEEPEST_SPREAD:
                self._spreads += 1
                found = self.read(literal.at(members[own].values[0]), key)
                self._spreads -= 1
                if found and type(found.node) is not External:
                    return found
        return None

    def _entry(self, found: Term, collection: form.Collection, name: str) -> Term | None:
        for key, item in zip(reversed(collection.keys), reversed(collection.items), strict=True):
            written = key if type(key) is form.Text else self._evaluator.origin(found.at(key)).node
            if isinstance(written, (form.Text, form.Scalar)) and written.text == name:
                return found.at(item)
        return None

    def _of_class(self, instance: Term, cls: ClassValue, key: str) -> Term | None:
        hierarchy = self._program.hierarchy
        if type(instance.node) is form.Receiver and (below := self._setting_it_below(cls, key)):
            is_set = any(_holds_value(slot) for slot in hierarchy.declared(cls, key))
            cls = self._choices.choose(("receiver", cls), [cls, *below] if is_set else below)
            instance = instance.at(cls.instance)
        slots = hierarchy.declared(cls, key) or hierarchy.declared(cls, method_key(key))
        context = replace(instance.context, receiver=instance)
        if constructor := self._constructor(instance):
            context = replace(context, function=constructor, entry=instance)
        slot = next(filter(_holds_value, slots), None)
        if slot is None:
            written = self._written_elsewhere(instance, cls, without_marks(key))
            return written or (Term(slots[0].unit, slots[0], context) if slots else None)
        for function in functions_in(slot):
            if function.definition.kind == "getter":
                return self._evaluator.returned_by(function, Term(slot.unit, None, context))
        return Term(slot.unit, slot, context)

    def _setting_it_below(self, cls: ClassValue, key: str) -> list[ClassValue]:
        """The subclasses that give a field a value of their own."""
        slots = self._program.hierarchy.overriding(cls, key)
        return [s.owner for s in slots if s.owner and _holds_value(s) and not s.owner.unit.guest]

    def _constructor(self, instance: Term) -> FunctionValue | None:
        invocations = self._program.invocations(instance.call) if instance.call else ()
        return next((each.function for each in invocations if each.made and each.function), None)

    def _written_elsewhere(self, instance: Term, cls: ClassValue, name: str) -> Term | None:
        """A field that is spread in from another object, filled by a literal, or assigned to."""
        if cls.definition.kind == "object":
            for base in reversed(cls.definition.bases):
                if spread := self.read(Term(cls.unit, base, instance.context), name):
                    return spread
        if (site := instance.site) and self._is_filled_by_position(instance, cls):
            fields = [key for key, each in cls.definition.variables.items() if each.declared]
            if given := dict(zip(fields, site.arguments, strict=False)).get(name):
                return instance.at(given)
        if instance.call and (own := self._stored(instance.call, name)):
            return own
        if (cls, name) not in self._writers:
            filled = [
                Term(call.unit, call.site.keywords[name])
                for call, _ in self._program.callers.get(cls, ())
                if call.site.keywords and name in call.site.keywords
            ]
            self._writers[cls, name] = filled
        filled = [] if instance.call else self._writers[cls, name]
        return self._one_of((cls, name), [*filled, *self._stores_to(name).get(cls, ())], instance)

    def _is_filled_by_position(self, instance: Term, cls: ClassValue) -> bool:
        """Without a constructor, a class's arguments go to its fields."""
        invocations = self._program.invocations(instance.call) if instance.call else ()
        return any(each.target is cls for each in invocations)

    def _stored(self, owner: _Owner, name: str) -> Term | None:
        return self._one_of((owner, name), self._stores_to(name).get(owner, ()), None)

    def _one_of(self, question: object, values: Sequence[Term], reader: Term | None) -> Term | None:
        if not values:
            return None
        chosen = self._choices.choose(("stored", question), values)
        outer = reader.context if reader else Context()
        return chosen.within(Context(outer.holder, outer.distance))

    def _stores_to(self, name: str) -> dict[_Owner, list[Term]]:
        """The values that are assigned to `anything.name`, by what that thing is."""
        if name not in self._stores:
            by_owner = self._stores[name] = {}
            stores = self._program.stores.get(name, ())
            for unit, store in stores if len(stores) <= _MOST_STORES else ():
                if not is_null(store.value):
                    for owner in self._owners(Term(unit, store.of)):
                        by_owner.setdefault(owner, []).append(Term(unit, _new_part(unit, store)))
        return self._stores[name]

    def _owners(self, target: Term) -> list[_Owner]:
        found = next(self._choices.explore(lambda: self._evaluator.origin(target), 1))
        owners: list[_Owner] = [*self._program.classes(target)]
        if type(found.node) is External:
            owners.append(found.node.name)
        elif identity := found.call or (type(found.node) is ModuleValue and found.node):
            owners.append(identity)
        return owners


def _new_part(unit: Unit, store: Store) -> Expression | None:
    """In `url.path += "/notes"`, what the field held before is unknown."""
    value, field = store.value, form.Attribute(store.of, store.name)
    if type(value) is form.Join:
        return form.Join(tuple([None if part == field else part for part in value.parts]))
    is_rewrite = type(value) is form.Result and field in unit.facts.sites[value.site].arguments
    return None if is_rewrite else value


def _holds_value(slot: Slot) -> bool:
    return not all(map(is_null, slot.variable.values))
