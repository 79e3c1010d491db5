"""What a member holds: an entry of a dictionary, a field of an object, a name in a module."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile
from typing import TYPE_CHECKING

from msgspec import Struct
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

_Owner = Call | ModuleValue | str
# A name that is assigned in more places than this, such as `name`, is not a setting.
_MOST_STORES = 200
_DEEPEST_SPREAD = 4


class _Member(Struct):
    declarations: Sequence[Slot]
    holder: Slot | None  # The first of them that gives it a value.
    getter: FunctionValue | None


class Fields:
    """The evaluator's step back from `owner.name` to the value that was stored there."""

    def __init__(self, program: Program, choices: Choices, evaluator: Evaluator) -> None:
        self._program, self._choices, self._evaluator = program, choices, evaluator
        self._stores: dict[str, dict[_Owner, list[Term]]] = {}
        self._spreads = 0  # How many are being read inside one another.
        # Each run of a search asks these again, and they depend on none of its choices.
        self._spreads_after = cache(_spreads_after)
        self._member = cache(self._find_member)
        self._setting_it_below = cache(self._find_setting_it_below)
        self._constructor = cache(self._find_constructor)
        self._writers = cache(self._find_writers)
        self._stores_by_class = cache(self._find_stores_by_class)

    def read(self, owner: Term, key: str) -> Term | None:
        found = self._evaluator.origin(owner)
        node, defined, name = found.node, found.defined, without_marks(key)
        if key in (ANY_ENTRY, ANY_KEY, RANGE_KEY) and type(defined) is ClassValue:
            return self._any_entry(found, key)
        if type(node) is form.Text and name in self._program.names.layout.text_members:
            return found
        if key in (NEXT_ITEM, RANGE_KEY):
            evaluator = self._evaluator
            return evaluator.any_item(found) if key == NEXT_ITEM else evaluator.any_key(found)
        if is_null(node):
            return None
        if type(defined) is ClassValue and (copied := self._copied(found, defined, key)):
            return copied
        if type(node) is form.Collection and node.keys:
            return self._entry(found, node, name)
        if type(defined) is ModuleValue:
            names = self._program.names
            held = names.member(found.unit, defined, key)
            held = held or names.member(found.unit, defined, method_key(key))
            return self._evaluator.meaning(found, held) or self._stored(defined, name)
        if type(node) is External:
            stored = self._stored(node.name, name)
            return stored or found.at(self._program.names.external_member(node, name)[0])
        call = found.call
        keywords = call.site.keywords if call else None
        if keywords and name in keywords and not self._constructor(call):
            return found.at(keywords[name])
        classes = self._program.classes(found) or self._program.classes(owner)
        if classes:
            return self._of_class(found, self._choices.choose(classes, classes), key)
        return self._stored(call, name) if call else None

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

    def _copied(self, literal: Term, cls: ClassValue, key: str) -> Term | None:
        """A member that an object literal takes from an object that is spread after its own."""
        for spread in self._spreads_after(cls, key):
            if self._choices.spend() and self._spreads < _DEEPEST_SPREAD:
                self._spreads += 1
                found = self.read(literal.at(spread), key)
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
        member = self._member(cls, key)
        if member.holder is None and (written := self._written_elsewhere(instance, cls, key)):
            return written
        if not member.declarations:
            return None
        context = replace(instance.context, receiver=instance)
        if constructor := self._constructor(instance.call):
            context = replace(context, function=constructor, entry=instance)
        slot = member.holder or member.declarations[0]
        if member.getter:
            return self._evaluator.returned_by(member.getter, Term(slot.unit, None, context))
        return Term(slot.unit, slot, context)

    def _find_member(self, cls: ClassValue, key: str) -> _Member:
        declared = self._program.hierarchy.declared
        slots = declared(cls, key) or declared(cls, method_key(key))
        holder = next(filter(_holds_value, slots), None)
        functions = functions_in(holder) if holder else ()
        getter = next((each for each in functions if each.definition.kind == "getter"), None)
        return _Member(slots, holder, getter)

    def _find_setting_it_below(self, cls: ClassValue, key: str) -> list[ClassValue]:
        """The subclasses that give a field a value of their own."""
        slots = self._program.hierarchy.overriding(cls, key)
        return [s.owner for s in slots if s.owner and _holds_value(s) and not s.owner.unit.guest]

    def _find_constructor(self, call: Call | None) -> FunctionValue | None:
        invocations = self._program.invocations(call) if call else ()
        return next((each.function for each in invocations if each.made and each.function), None)

    def _written_elsewhere(self, instance: Term, cls: ClassValue, key: str) -> Term | None:
        """A field that is spread in from another object, filled by a literal, or assigned to."""
        name, call = without_marks(key), instance.call
        if cls.definition.kind == "object":
            for base in reversed(cls.definition.bases):
                if spread := self.read(Term(cls.unit, base, instance.context), name):
                    return spread
        if call and self._is_filled_by_position(call, cls):
            fields = [field for field, each in cls.definition.variables.items() if each.declared]
            if given := dict(zip(fields, call.site.arguments, strict=False)).get(name):
                return instance.at(given)
        if call and (own := self._stored(call, name)):
            return own
        filled = () if call else self._writers(cls, name)
        return self._one_of(
            (cls, name), [*filled, *self._stores_by_class(name).get(cls, ())], instance
        )

    def _find_writers(self, cls: ClassValue, name: str) -> list[Term]:
        """The values that the class's literals give to a field."""
        return [
            Term(call.unit, call.site.keywords[name])
            for call, _ in self._program.callers.get(cls, ())
            if call.site.keywords and name in call.site.keywords
        ]

    def _is_filled_by_position(self, call: Call, cls: ClassValue) -> bool:
        """Without a constructor, a class's arguments go to its fields."""
        return any(each.target is cls for each in self._program.invocations(call))

    def _stored(self, owner: _Owner, name: str) -> Term | None:
        return self._one_of((owner, name), self._stores_to(name).get(owner, ()), None)

    def _one_of(self, question: object, values: Sequence[Term], reader: Term | None) -> Term | None:
        if not values:
            return None
        chosen = self._choices.choose(("stored", question), values)
        outer = reader.context if reader else Context()
        return chosen.within(Context(outer.holder, outer.distance))

    def _stores_to(self, name: str) -> dict[_Owner, list[Term]]:
        """The values that are assigned to `anything.name`, by where that thing comes from."""
        if name not in self._stores:
            by_owner = self._stores[name] = {}
            for target, value in self._assignments(name):
                if (owner := self._owner(target)) is not None:
                    by_owner.setdefault(owner, []).append(value)
        return self._stores[name]

    def _find_stores_by_class(self, name: str) -> dict[ClassValue, list[Term]]:
        by_class: dict[ClassValue, list[Term]] = {}
        for target, value in self._assignments(name):
            for cls in self._program.classes(target):
                by_class.setdefault(cls, []).append(value)
        return by_class

    def _assignments(self, name: str) -> Iterator[tuple[Term, Term]]:
        """Each `target` and `value` of a `target.name = value`."""
        stores = self._program.stores.get(name, ())
        for unit, store in stores if len(stores) <= _MOST_STORES else ():
            if not is_null(store.value):
                yield Term(unit, store.of), Term(unit, _new_part(unit, store))

    def _owner(self, target: Term) -> _Owner | None:
        found = next(self._choices.explore(lambda: self._evaluator.origin(target), 1))
        if type(found.node) is External:
            return found.node.name
        return found.node if type(found.node) is ModuleValue else found.call


def _spreads_after(cls: ClassValue, key: str) -> list[Expression]:
    """The objects that a literal spreads after one of its members, the last first."""
    members = cls.definition.variables
    return [
        members[own].values[0] for own in takewhile(key.__ne__, reversed(members)) if is_spread(own)
    ]


def _new_part(unit: Unit, store: Store) -> Expression | None:
    """In `url.path += "/notes"`, what the field held before is unknown."""
    value, field = store.value, form.Attribute(store.of, store.name)
    if type(value) is form.Join:
        return form.Join(tuple([None if part == field else part for part in value.parts]))
    is_rewrite = type(value) is form.Result and field in unit.facts.sites[value.site].arguments
    return None if is_rewrite else value


def _holds_value(slot: Slot) -> bool:
    return not all(map(is_null, slot.variable.values))
