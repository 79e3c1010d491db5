"""Where a name comes from, when modules pass on all the names of others, as `export *` does."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from cartographer.linking.values import ClassValue, Evaluate, ModuleValue, Unit, Value

# A module that passes on more modules than this is a barrel. Its names are put in a table.
_MOST_SEARCHED = 8

_Source = tuple[Unit, Value]  # A module or a class, after the file that passes it on.


class Reexports:
    """Searches chains of wildcard re-exports for the module that defines a name."""

    def __init__(self, resolve: Evaluate) -> None:
        self._resolve = resolve
        self._tables: dict[ModuleValue, dict[str, list[_Source]] | None] = {}

    def offering(self, module: ModuleValue, name: str) -> Iterator[_Source]:
        """The sources that may give a module a name, the first to be re-exported first."""
        passed = []
        for unit, source in _walk(module, lambda each: self._next(each, name, each is module)):
            if type(source) is ModuleValue and _is_open(source) and name not in _names(source):
                passed.append(source)
            else:
                yield unit, source
        # Nothing was found, so no later search need go this way.
        for source in passed:
            source.meanings[name] = ()

    def _next(self, module: ModuleValue, name: str, is_first: bool) -> list[_Source]:
        if not is_first and (module.meanings.get(name) == () or name in _names(module)):
            return []
        table = self._table(module)
        return self._direct(module) if table is None else table.get(name, [])

    def _table(self, module: ModuleValue) -> dict[str, list[_Source]] | None:
        if module not in self._tables:
            self._tables[module] = None
            if sum(len(scope.reexports) for _, scope in module.parts) > _MOST_SEARCHED:
                table = defaultdict(list)
                for unit, source in _walk(module, self._direct):
                    for name in _names(source):
                        table[name].append((unit, source))
                self._tables[module] = table
        return self._tables[module]

    def _direct(self, module: ModuleValue) -> list[_Source]:
        return [
            (unit, source)
            for unit, scope in module.parts
            for reexport in scope.reexports
            for source in self._resolve(unit, reexport)
        ]


def _walk(
    module: ModuleValue, following: Callable[[ModuleValue], list[_Source]]
) -> Iterator[_Source]:
    """Depth first, and each source once."""
    seen: set[Value] = {module}
    stack = following(module)[::-1]
    while stack:
        unit, source = stack.pop()
        if source not in seen:
            seen.add(source)
            yield unit, source
            if type(source) is ModuleValue and _is_open(source):
                stack += following(source)[::-1]


def _is_open(module: ModuleValue) -> bool:
    """Whether a module hands on whatever it re-exports, having no list of its exports."""
    return module.pooled is None and bool(module.parts) and module.parts[0][1].exported is None


def _names(source: Value) -> Iterable[str]:
    """The names that a source defines or lists itself."""
    if type(source) is ClassValue:
        return [name for _, part in source.parts for name in part.variables]
    if type(source) is not ModuleValue or not source.parts:
        return ()
    scope = source.parts[0][1]
    if scope.exported is not None:
        return scope.exported
    return scope.variables if source.pooled is None else source.pooled
