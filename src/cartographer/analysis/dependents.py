"""The code from which some symbols can run, each with its shortest way to one of them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.edges import LIKELY
from cartographer.analysis.paths.deferred import deferred_calls
from cartographer.records.graph import Call, Symbol


class Dependent(NamedTuple):
    distance: int
    toward: str | None  # The next symbol on the way. None at its end.


class Dependents:
    """Finds the code that calls some symbols, directly or not. Get it from `codebase.shared`."""

    # These rules list what a call may run. One among too many alternatives is not followed.
    _doubted: tuple[str, ...] = ("callback",)

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._deferred = codebase.shared(deferred_calls)
        self._handlers = {each.symbol for each in codebase.graph.endpoints if each.side == "serves"}

    def of(self, targets: Iterable[str], most: int | None = None) -> dict[str, Dependent]:
        """The targets and then their dependents, the nearest first."""
        found = dict.fromkeys(targets, Dependent(0, None))
        queue = list(found)
        for key in queue:
            symbol = self._codebase.symbols[key]
            for user in self.direct(symbol, is_target=not found[key].distance):
                if user not in found and len(found) != most:
                    found[user] = Dependent(found[key].distance + 1, key)
                    queue.append(user)
        return found

    def direct(self, symbol: Symbol, *, is_target: bool = False) -> Iterator[str]:
        codebase = self._codebase
        calls = codebase.calls_to.get(symbol.id, ())
        yield from (call.caller for call in calls if self._runs(call))
        for reference in codebase.references_to.get(symbol.id, ()):
            if self._is_run_by(symbol, codebase.symbols[reference.user], is_target=is_target):
                yield reference.user
        if symbol.kind in TYPES:
            members = codebase.members_of.get(symbol.id, ())
            # A change to a type's own fields concerns all its methods.
            yield from (each.id for each in members if is_target or each.kind == "constructor")
            yield from (each.id for each in codebase.subclasses_of.get(symbol.id, ()))
        elif symbol.owner and not calls and symbol.id not in self._handlers:
            # Nothing here calls it, so it is a callback or a hook of whatever holds it.
            yield symbol.owner

    def _is_run_by(self, symbol: Symbol, user: Symbol, *, is_target: bool) -> bool:
        """A table at the top of a file runs no handler, and naming a type runs no method."""
        if symbol.kind in TYPES and not is_target:
            # A class-based view names the classes that its framework runs.
            return user.kind in TYPES and user.id in self._handlers
        return user.kind != "module"

    def _runs(self, call: Call) -> bool:
        if (call.caller, call.callee) in self._deferred:
            return False
        if call.rule == "http":
            # A template's link only offers the route to the reader.
            return self._codebase.symbols[call.caller].kind != "module"
        if call.rule in self._doubted:
            return self._codebase.call_weights[call.caller].get(call.callee, 0) >= LIKELY
        return not (call.rule == "handed" and call.callee in self._handlers)


class LikelyDependents(Dependents):
    """Leaves out the callers of a method with many overrides, since few of them run each one."""

    _doubted = ("callback", "override")


def way_from(start: str, dependents: dict[str, Dependent]) -> list[str]:
    way = [start]
    while (following := dependents[way[-1]].toward) is not None:
        way.append(following)
    return way
