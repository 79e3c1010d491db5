"""The entities, configuration keys and needs that were added, removed or changed."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.diff.sides import Side
from cartographer.analysis.running.configuration import Configuration
from cartographer.records.diff import NamedChange
from cartographer.records.entities import Entity
from cartographer.records.operations import Need, Setting
from cartographer.wording import Wording

_Item = TypeVar("_Item", Entity, Setting, Need)


def entity_changes(base: Codebase, head: Codebase, words: Wording) -> Iterator[NamedChange]:
    def compare(old: Entity, new: Entity) -> NamedChange | None:
        fields = tuple(_field_changes(old, new))
        detail = ""
        if old.table != new.table:
            detail = words.say(
                "Its table was `{old}`, and is `{new}`.", old=old.table, new=new.table
            )
        is_changed = fields or detail
        return (
            NamedChange(new.name, "changed", new.file, new.line, detail, fields)
            if is_changed
            else None
        )

    before, after = paired_entities(base, head)
    return _changes(before, after, lambda entity: entity.name, compare)


def paired_entities(base: Codebase, head: Codebase) -> list[dict[str, Entity]]:
    """Each side's, by name. Namesakes, as in two services, are told apart by their files."""
    sides = base.graph.entities, head.graph.entities
    shared = set()
    for entities in sides:
        files = {entity.name: entity.file for entity in entities}
        shared |= {entity.name for entity in entities if files[entity.name] != entity.file}
    return [
        {f"{e.name} {e.file}" if e.name in shared else e.name: e for e in entities}
        for entities in sides
    ]


def setting_changes(base: Codebase, head: Codebase, words: Wording) -> Iterator[NamedChange]:
    def compare(old: Setting, new: Setting) -> NamedChange | None:
        if old.required != new.required:
            detail = _necessity(new.required, words)
        elif old.default != new.default:
            detail = words.say("Its default has changed.")  # Either value may be a secret.
        else:
            return None
        return NamedChange(new.name, "changed", new.file, new.line, detail)

    configurations = (codebase.shared(Configuration) for codebase in (base, head))
    before, after = ({key: each.setting(key) for key in each.uses} for each in configurations)
    for change in _changes(before, after, lambda setting: setting.name, compare):
        if change.change == "added" and after[change.name].required:
            yield NamedChange(
                change.name, "added", change.file, change.line, _necessity(True, words)
            )
        else:
            yield change


def need_changes(base: Side, head: Side, words: Wording) -> Iterator[NamedChange]:
    def compare(old: Need, new: Need) -> NamedChange | None:
        if old.optional == new.optional:
            return None
        detail = _necessity(not new.optional, words)
        return NamedChange(new.kind, "changed", new.file, new.line, detail)

    if _signs_of_needs(base.codebase) == _signs_of_needs(head.codebase):
        return iter(())
    maps = base.map(), head.map()
    before, after = ({need.kind: need for need in data.needs} if data else {} for data in maps)
    return _changes(before, after, lambda need: need.kind, compare)


def _changes(
    before: Mapping[str, _Item],
    after: Mapping[str, _Item],
    name: Callable[[_Item], str],
    compare: Callable[[_Item, _Item], NamedChange | None],
) -> Iterator[NamedChange]:
    """The removed ones come first, as they break the most."""
    for key in sorted(before.keys() - after.keys()):
        yield NamedChange(name(before[key]), "removed", before[key].file, before[key].line)
    for key in sorted(before.keys() & after.keys()):
        if change := compare(before[key], after[key]):
            yield change
    for key in sorted(after.keys() - before.keys()):
        yield NamedChange(name(after[key]), "added", after[key].file, after[key].line)


def _field_changes(old: Entity, new: Entity) -> Iterator[NamedChange]:
    before, after = _fields(old), _fields(new)
    for name in {**before, **after}:
        if name not in after:
            yield NamedChange(name, "removed", old.file, old.line)
        elif name not in before:
            yield NamedChange(name, "added", new.file, new.line)
        elif before[name] != after[name]:
            yield NamedChange(name, "changed", new.file, new.line)


def _fields(entity: Entity) -> dict[str, str]:
    relations = {each.name: each.target + "[]" * each.many for each in entity.relations}
    return relations | {field.name: "".join(field.type.split()) for field in entity.fields}


def _necessity(is_required: bool, words: Wording) -> str:
    return words.say("It is now required.") if is_required else words.say("It is now optional.")


def _signs_of_needs(codebase: Codebase) -> set[object]:
    """What the needs are inferred from. While this is the same, neither side has to be mapped."""
    graph = codebase.graph
    return {
        *((each.kind, each.library, each.declared) for each in graph.clients),
        *((each.file, each.image, each.optional, each.depends_on) for each in graph.deployments),
        *((each.name, each.default, each.sample, each.required) for each in graph.settings),
    }
