"""Candidate entry points that manifests, conventions and public modules declare."""

from collections.abc import Iterator

from cartographer.linking.resolver import Resolver
from cartographer.linking.symbols import Symbols
from cartographer.linking.values import (
    ClassValue,
    FunctionValue,
    Meaning,
    ModuleValue,
    Slot,
    Unit,
    Value,
    function_of,
)
from cartographer.records.expressions import Defined, Imported, Name, Result
from cartographer.records.graph import Start
from cartographer.records.keys import without_method_mark
from cartographer.records.layout import Launcher


def declared_starts(resolver: Resolver, symbols: Symbols) -> Iterator[Start]:
    for package in resolver.layout.packages:
        for launcher in package.launchers:
            yield from _launched(resolver, symbols, launcher)
    for unit in resolver.units:
        for mark in () if unit.guest else unit.facts.marks:
            symbol = symbols.around(unit, mark.scope)
            yield Start(mark.kind, symbol, "", "convention", unit.path, mark.line, mark.detail)
    for package in resolver.layout.packages:
        for key in package.public_modules:
            yield from _exports(resolver, resolver.names.definitions.module(key))


def _launched(resolver: Resolver, symbols: Symbols, launcher: Launcher) -> Iterator[Start]:
    module = resolver.names.definitions.module(launcher.module)
    unit = module.parts[0][0] if module.parts else None
    if unit is None or unit.guest or unit.borrowed:
        return

    def target() -> list[Value]:
        values: list[Value] = [module]
        for name in filter(None, launcher.attribute.split(".")):
            values = [each for value in values for each in resolver.members.get(unit, value, name)]
        return values

    found = [_symbol_of(value) for value in resolver.solver.answer(target)]
    # A `main` that the attribute does not reach may still be marked in the file.
    marked = [mark.scope for mark in unit.facts.marks if mark.kind == launcher.kind == "program"]
    scope = marked[0] if marked and launcher.attribute else 0
    symbol = next(filter(None, found), symbols.around(unit, scope))
    if launcher.manifest:
        yield Start(
            launcher.kind, symbol, launcher.name, "manifest", launcher.manifest, 1, launcher.detail
        )
    else:
        yield Start(launcher.kind, symbol, launcher.name, "convention", unit.path, 1)


def _exports(resolver: Resolver, module: ModuleValue) -> Iterator[Start]:
    offered = [
        (unit, name, meaning)
        for unit, name in _public_names(resolver, module)
        for meaning in resolver.names.member(unit, module, name)
    ]
    seen: set[str] = set()
    # What is exported itself goes by its own name, and not by that of an object that it made.
    for find in (_definitions, _factories):
        for unit, name, meaning in offered:
            for value in find(resolver, meaning):
                symbol = _symbol_of(value)
                if symbol and symbol not in seen:
                    seen.add(symbol)
                    line = _line_of(unit, meaning, value)
                    yield Start("api", symbol, without_method_mark(name), "export", unit.path, line)


def _public_names(resolver: Resolver, module: ModuleValue) -> Iterator[tuple[Unit, str]]:
    """Each name that a module offers, with the file that offers it."""
    for unit, own in module.parts:
        pending, visited = [] if unit.guest or unit.borrowed else [(unit, own)], {own}
        while pending:
            home, scope = pending.pop()
            if scope.exported is not None:
                yield from ((unit, name) for name in scope.exported)
                continue
            yield from ((unit, name) for name, each in scope.variables.items() if not each.private)
            for reexport in scope.reexports:
                for source in resolver.names.resolve(home, reexport):
                    parts = source.parts if isinstance(source, ModuleValue) else []
                    pending += [part for part in parts if part[1] not in visited]
                    visited.update(part[1] for part in parts)


def _definitions(resolver: Resolver, meaning: Meaning) -> list[ClassValue | FunctionValue]:
    constants = resolver.names.constants(meaning) if isinstance(meaning, Slot) else ()
    values = [each for each in constants if isinstance(each, (ClassValue, FunctionValue))]
    return [each for each in values if each.definition.public and not each.unit.guest]


def _factories(resolver: Resolver, meaning: Meaning) -> Iterator[ClassValue | FunctionValue]:
    """The class or function whose result a name holds, as in `export default create()`."""
    slots = [meaning] if isinstance(meaning, Slot) else []
    for slot in slots:
        for value in slot.variable.values[:1]:
            if isinstance(value, Result):
                site = slot.unit.facts.sites[value.site]
                # A helper that is handed the object, as in `merge({...})`, does not make it.
                if any(isinstance(each, Defined) for each in site.arguments):
                    continue
                called = resolver.names.resolve(slot.unit, site.callee)
                own = (each for each in called if isinstance(each, (ClassValue, FunctionValue)))
                yield from (each for each in own if each.unit is slot.unit)
            elif isinstance(value, (Imported, Name)):
                aliased = resolver.names.meanings(slot.unit, value)
                slots += [each for each in aliased if isinstance(each, Slot) and each not in slots]


def _line_of(unit: Unit, meaning: Meaning, value: ClassValue | FunctionValue) -> int:
    if value.unit is unit:
        return value.definition.line
    assigned = meaning.variable.values if isinstance(meaning, Slot) and meaning.unit is unit else []
    lines = [unit.facts.imports[each.index].line for each in assigned if isinstance(each, Imported)]
    return min(lines, default=1)


def _symbol_of(value: Value) -> str | None:
    defined = value if isinstance(value, ClassValue) else function_of(value)
    return defined.identifier if defined else None
