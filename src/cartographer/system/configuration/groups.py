"""Classes, objects and modules whose fields are filled from settings, one key for each."""

from collections.abc import Iterator, Sequence
from functools import partial

from cartographer.frameworks.patterns import matches
from cartographer.frameworks.rules import SettingGroup
from cartographer.linking.values import ClassValue, ModuleValue, Slot
from cartographer.records import expressions as form
from cartographer.records.configuration import SettingUse
from cartographer.records.facts import Class
from cartographer.records.keys import without_marks
from cartographer.system.configuration.values import default_text, is_required, stated_default
from cartographer.system.reader import Reader
from cartographer.system.selection import Match
from cartographer.system.steps.names import name_of
from cartographer.system.terms import Term

_DEEPEST_GROUP = 5
_Group = ClassValue | ModuleValue


def bound_fields(reader: Reader) -> Iterator[tuple[SettingGroup, SettingUse]]:
    groups = {
        (rule, *group): None
        for rule, match in reader.matches(SettingGroup)
        for group in reader.each_at(rule, match, partial(_group, reader))
    }
    # A group inside another has its keys under that one's prefix, and under any of its own.
    inner = {
        (rule, _nested(reader, rule, field))
        for rule, cls, _ in groups
        for field in _fields(reader, rule, cls)
    }
    for rule, cls, prefix in groups:
        if prefix or (rule, cls) not in inner:
            yield from ((rule, use) for use in _keys(reader, rule, [cls], prefix))


def _group(reader: Reader, rule: SettingGroup, match: Match) -> tuple[_Group, str] | None:
    target = reader.pick(match.term, rule.target)
    if target is None:
        return None
    found, classes = reader.evaluator.origin(target), reader.program.classes
    module = [found.defined] if type(found.defined) is ModuleValue else []
    groups: Sequence[_Group] = module or classes(found) or classes(target)
    return (groups[0], reader.text(match.term, rule.prefix)) if groups else None


def _keys(
    reader: Reader, rule: SettingGroup, path: Sequence[_Group], prefix: str
) -> Iterator[SettingUse]:
    for field in _fields(reader, rule, path[-1]):
        cls = _nested(reader, rule, field)
        if cls is None:
            yield from reader.each(partial(_key, reader, rule, path[-1], field, prefix))[:1]
        elif cls not in path and len(path) < _DEEPEST_GROUP:
            for section in reader.texts(field, rule.nested)[:1]:
                yield from _keys(reader, rule, [*path, cls], prefix + section)


def _key(
    reader: Reader, rule: SettingGroup, cls: _Group, field: Term, prefix: str
) -> SettingUse | None:
    program, name = reader.program, reader.text(field, rule.name)
    alias = reader.text(field, rule.alias)
    if not (alias or name.strip("-")):
        return None
    # The code may fill a field itself, as in `Settings(secret=generated)`.
    key = name_of(reader, field)
    callers = program.callers.get(cls, ()) if type(cls) is ClassValue else ()
    is_given = any(key in (call.site.keywords or ()) for call, _ in callers)
    return SettingUse(
        alias or prefix + name,
        field.unit.path,
        program.line_of(field),
        symbol=program.symbols.around(field.unit, program.scope_of(field)),
        default=default_text(reader, stated_default(reader, rule, field)),
        required=not is_given and is_required(reader, rule, field),
    )


def _fields(reader: Reader, rule: SettingGroup, cls: _Group) -> list[Term]:
    """With the inherited ones. Only an interface's methods stand for fields."""
    names = reader.program.names
    if isinstance(cls, ModuleValue):
        return [
            Term(unit, names.definitions.slot(unit, variable))
            for unit, part in cls.parts
            for key, variable in part.variables.items()
            if not matches(key, rule.skipped)
        ]
    parts = [part for each in names.lineage(cls) if not each.unit.prelude for _, part in each.parts]
    slots = [
        slot
        for key in dict.fromkeys(key for part in parts for key in part.variables)
        if without_marks(key).isidentifier() and not matches(key, rule.skipped)
        for slot in reader.program.hierarchy.declared(cls, key)[:1]
    ]
    return [Term(s.unit, s) for s in slots if not s.unit.prelude and _is_field(cls, s)]


def _is_field(cls: ClassValue, slot: Slot) -> bool:
    scopes = slot.unit.facts.scopes
    defined = [scopes[each.scope] for each in slot.variable.values if type(each) is form.Defined]
    if cls.is_interface:
        return not any(type(scope) is Class for scope in defined)
    return all(type(scope) is Class and scope.kind == "object" for scope in defined)


def _nested(reader: Reader, rule: SettingGroup, field: Term) -> ClassValue | None:
    """The class of a field that holds further settings. An enumeration is a single value."""
    if not rule.nested or (rule.alias and any(reader.texts(field, rule.alias))):
        return None
    typed = [*reader.terms(field, "@origin.@returns"), field]
    cls = next((cls for each in typed for cls in reader.program.classes(each)), None)
    if cls is None or any("Enum" in base.name for base in cls.external_bases):
        return None
    members = _fields(reader, rule, cls)
    is_enumeration = any(cls in reader.program.classes(member) for member in members)
    return cls if members and not is_enumeration else None
