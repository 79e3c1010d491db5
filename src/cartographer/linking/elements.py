"""What a library's generic class returns of its type argument, as a repository of orders does."""

from collections.abc import Iterator, Sequence

from cartographer.linking.declared import Types
from cartographer.linking.definitions import functions_in
from cartographer.linking.hierarchy import Hierarchy
from cartographer.linking.names import Names
from cartographer.linking.solver import Solver
from cartographer.linking.values import (
    CallSite,
    Cell,
    Evaluate,
    External,
    Instance,
    Slot,
    Unit,
    Value,
)
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression


class Elements:
    """Gives the result of a library's generic method the receiver's type argument."""

    def __init__(
        self, names: Names, hierarchy: Hierarchy, types: Types, solver: Solver, evaluate: Evaluate
    ) -> None:
        self._names, self._hierarchy, self._types = names, hierarchy, types
        self._solver, self._evaluate = solver, evaluate
        self._holding: dict[Instance, Cell] = {}

    def returned_by(self, call: CallSite, spelling: str) -> Iterator[Value]:
        """`spelling` is the result's type from the outside in, as in `Task<> List<> T`."""
        callee = call.site.callee
        for cell in self._of(call.unit, callee.of) if type(callee) is form.Attribute else ():
            yield from self._wrapped(cell, spelling.split()[:-1])

    def _wrapped(self, cell: Cell, containers: list[str]) -> Sequence[Value]:
        for cls in filter(None, map(self._names.standard_class, reversed(containers))):
            container = self._types.instance(cls, (cell,))
            if container not in self._holding:
                self._holding[container] = Cell((container,), None, sealed=True, final=True)
            cell = self._holding[container]
        return self._solver.read(cell)

    def _of(self, unit: Unit, receiver: Expression | None) -> Iterator[Cell]:
        """The first type argument of a receiver's outside base, or of its own outside type."""
        types = self._types
        for value in self._evaluate(unit, receiver):
            if type(value) is External:
                for home, argument in self._stated(unit, receiver):
                    yield types.typed_cell(home, argument, types.unbound)
            elif type(value) is Instance:
                yield from self._inherited(value)

    def _inherited(self, instance: Instance) -> Iterator[Cell]:
        for ancestor in self._names.lineage(instance.cls):
            for unit, part in ancestor.parts:
                for base in part.bases:
                    is_external = External in map(type, self._names.resolve(unit, base))
                    if is_external and type(base) is form.Applied and base.arguments:
                        bindings = self._types.view(instance, ancestor)
                        yield self._types.typed_cell(unit, base.arguments[0], bindings)

    def _stated(
        self, unit: Unit, receiver: Expression | None
    ) -> Iterator[tuple[Unit, Expression | None]]:
        """An outside value keeps no type arguments, so they are read where it is declared."""
        if type(receiver) is form.Result:
            listed = unit.facts.sites[receiver.site].type_arguments or []
            yield from ((unit, argument) for argument in listed[:1])
        slots = [*self._names.meanings(unit, receiver)]
        if type(receiver) is form.Attribute:
            owners = [each for each in self._evaluate(unit, receiver.of) if type(each) is Instance]
            slots += [
                s for each in owners for s in self._hierarchy.declared(each.cls, receiver.name)
            ]
        for slot in (each for each in slots if type(each) is Slot):
            getters = [function.definition.returns for function in functions_in(slot)]
            for variable in (slot.variable, *getters):
                if type(declared := variable.declared) is form.Applied and declared.arguments:
                    yield slot.unit, declared.arguments[0]
