"""What each call site runs."""

from collections.abc import Sequence

from cartographer.linking.declared import Types
from cartographer.linking.definitions import functions_in
from cartographer.linking.extensions import Extensions
from cartographer.linking.hierarchy import Hierarchy
from cartographer.linking.members import Members
from cartographer.linking.names import Names
from cartographer.linking.overloads import Overloads
from cartographer.linking.passing import Passing
from cartographer.linking.solver import Solver
from cartographer.linking.values import (
    CallSite,
    ClassValue,
    Evaluate,
    FunctionType,
    FunctionValue,
    Instance,
    Invocation,
    Method,
    Outside,
    Subclass,
    Unit,
    Value,
    function_of,
)
from cartographer.records.expressions import last_name
from cartographer.records.facts import Site


class Calls:
    def __init__(
        self,
        names: Names,
        hierarchy: Hierarchy,
        types: Types,
        members: Members,
        solver: Solver,
        evaluate: Evaluate,
    ) -> None:
        self.overloads = Overloads(names, hierarchy, types, evaluate)
        has_extensions = bool(names.definitions.extension_names)
        self._extensions = Extensions(names, self.overloads, evaluate) if has_extensions else None
        self._passing = Passing(names, hierarchy, types, solver, evaluate)
        self._names, self._hierarchy = names, hierarchy
        self._members, self._solver, self._evaluate = members, solver, evaluate
        self._storing = {
            name
            for cls in names.definitions.classes
            if cls.unit.prelude
            for name, slot in hierarchy.methods(cls).items()
            for function in functions_in(slot)
            if any(variable.declared for variable in function.definition.variables.values())
        }

    def at(self, unit: Unit, index: int) -> CallSite:
        """A site's call, which is resolved when it is first asked for."""
        call = unit.calls.get(index)
        if call is None:
            call = unit.calls[index] = CallSite(unit, index, unit.facts.sites[index])
            found = call.found = self._solver.cell(self._resolve, call)
            self._solver.demand(found)
            if found.final:
                call.found, call.known, call.chosen = None, None, tuple(call.chosen)
        return call

    def may_store(self, site: Site) -> bool:
        """Whether an operator can put an argument into a container, as `a[key] = value` does."""
        return bool(site.arguments) and last_name(site.callee) in self._storing

    def _resolve(self, call: CallSite) -> Sequence[Invocation]:
        candidates: list[Invocation] = []
        for value in self._evaluate(call.unit, call.site.callee):
            if isinstance(value, Instance):
                for method in self._members.get(call.unit, value, self._names.layout.call_method):
                    candidates += self._invocations(call, method)
            else:
                candidates += self._invocations(call, value)
        if self._extensions and (extensions := self._extensions.chosen(call, candidates)):
            candidates = [each for value in extensions for each in self._invocations(call, value)]
        if len(candidates) > 1 and self._names.layout.overloads:
            candidates = self.overloads.choose(call, candidates)
        call.chosen = candidates
        for invocation in candidates:
            if not invocation.connected:
                invocation.connected = True
                self._passing.connect(call, invocation)
        return candidates

    def _invocations(self, call: CallSite, value: Value) -> list[Invocation]:
        assert call.known is not None, "a settled call is not resolved again"
        known = call.known.get(value)
        if known is None:
            if isinstance(value, (ClassValue, Subclass)):
                known = self._constructions(call, value)
            elif isinstance(value, (FunctionValue, Method, Outside, FunctionType)):
                known = [Invocation(value, function_of(value))]
            else:
                known = []
            call.known[value] = known
        return known

    def _constructions(self, call: CallSite, value: ClassValue | Subclass) -> list[Invocation]:
        cls = value if isinstance(value, ClassValue) else value.cls
        made = self._passing.new_instance(call, cls, exact=value is cls and not cls.is_interface)
        return [
            Invocation(self._members.method(function, made, slot.owner or cls), function, made)
            for name in self._names.layout.constructors
            for slot in self._hierarchy.declared(cls, name)
            for function in functions_in(slot)
        ] or [Invocation(cls, None, made)]
