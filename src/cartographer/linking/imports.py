"""Which files import which."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from operator import attrgetter

from cartographer.linking.names import Names
from cartographer.linking.values import FunctionValue, Meaning, ModuleValue, Slot, Unit
from cartographer.records import expressions as form
from cartographer.records.facts import Class
from cartographer.records.graph import Import

_NAMING = {form.Name, form.Attribute, form.Applied}
_mentioned = attrgetter("expression", "line")
_called = attrgetter("callee", "line")


def imports_of(unit: Unit, names: Names, outcomes: Counter[str]) -> list[Import]:
    """A unit's import edges, each at its first line. It also counts how the imports resolved."""
    edges: dict[Unit, Import] = {}
    uses = _uses(unit, names) if names.layout.imports_by_use else ()
    for target, line, type_only in chain(_stated(unit, names, outcomes), uses):
        known = edges.get(target)
        is_better = known is None or (known.type_only and not type_only)
        if is_better and target is not unit and not target.prelude:
            edges[target] = Import(unit.path, target.path, line, type_only)
    return list(edges.values())


def _stated(unit: Unit, names: Names, outcomes: Counter[str]) -> Iterator[tuple[Unit, int, bool]]:
    layout = names.layout
    for index, fact in enumerate(unit.facts.imports):
        if fact.implied or (fact.guessed and not _is_defined_here(unit, names, index)):
            continue
        key = names.locate(unit, fact.module)
        if not unit.guest:
            is_missing = key is None and layout.expects_locally(unit.path, fact.module)
            outcomes["unknown" if is_missing else "outside" if key is None else "inside"] += 1
        if key is None:
            continue
        found = names.imported(unit, index)
        is_submodule = bool(found) and isinstance(found[0], ModuleValue)
        for meaning in found if is_submodule else (names.definitions.module(key), *found):
            if target := _file_of(meaning, by_use=layout.imports_by_use):
                yield target, fact.line, fact.type_only


def _is_defined_here(unit: Unit, names: Names, index: int) -> bool:
    return any(isinstance(meaning, Slot) for meaning in names.imported(unit, index))


def _uses(unit: Unit, names: Names) -> Iterator[tuple[Unit, int, bool]]:
    """The files that define what this one names through a package or namespace."""
    facts, top_names = unit.facts, names.definitions.top_names
    has_extensions = names.definitions.extension_names or names.layout.extends_external_types
    for call in filter(None, unit.calls) if has_extensions else ():
        for each in call.chosen:
            if each.function and not each.is_override and _is_extension(each.function):
                yield each.function.unit, call.site.line, False
    seen = {unit}
    for expression, line in chain(map(_mentioned, facts.mentions), map(_called, facts.sites)):
        while (kind := type(expression)) in _NAMING:
            may_be_top = kind is not form.Applied and expression.name in top_names
            for meaning in names.meanings(unit, expression) if may_be_top else ():
                if type(meaning) is Slot and meaning.owner is None and meaning.unit not in seen:
                    seen.add(meaning.unit)
                    yield meaning.unit, line, False
            expression = None if kind is form.Name else expression.of


def _is_extension(function: FunctionValue) -> bool:
    holder = function.unit.facts.scopes[function.definition.parent]
    return bool(function.definition.extends) or (type(holder) is Class and bool(holder.extends))


def _file_of(meaning: Meaning, *, by_use: bool) -> Unit | None:
    if isinstance(meaning, ModuleValue):
        is_file = meaning.pooled is None and meaning.parts
        return meaning.parts[0][0] if is_file else None
    return meaning.unit if by_use and isinstance(meaning, Slot) else None
