"""What each call site runs."""

from collections.abc import Sequence
from itertools import filterfalse

from cartographer.linking.added_members import AddedMembers
from cartographer.linking.declared import Types
from cartographer.linking.definitions import functions_in
from cartographer.linking.extensions import Extensions
from cartographer.linking.hierarchy import Hierarchy
from cartographer.linking.labels import may_call
from cartographer.linking.members import Members
from cartographer.linking.names import Names
from cartographer.linking.overloads import Overloads, takes
from cartographer.linking.passing import Passing, is_generic_wrapper
from cartographer.linking.solver import Solver
from cartographer.linking.values import (
    CallSite,
    ClassValue,
    Evaluate,
    External,
    Flow,
    FunctionType,
    FunctionValue,
    Instance,
    Invocation,
    Method,
    Subclass,
    Unit,
    Value,
)
from cartographer.records.expressions import last_name
from cartographer.records.facts import Site

# An operator that may run more methods than this is linked to none of the overrides among them.
_MOST_OPERATORS = 12


class Calls:
    """Resolves each call site to the functions that it may run, and passes its arguments on."""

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
        is_extending = names.layout.extends_external_types
        self._added = AddedMembers(names, members, evaluate) if is_extending else None
        self._passing = Passing(names, hierarchy, types, solver, evaluate)
        self._names, self._hierarchy, self._types = names, hierarchy, types
        self._members, self._evaluate = members, evaluate
        self._invocations: dict[Value, tuple[Invocation, ...]] = {}
        self._storing = {
            name
            for cls in names.definitions.classes
            if cls.unit.prelude
            for name, slot in hierarchy.methods(cls).items()
            for function in functions_in(slot)
            if any(variable.declared for variable in function.definition.variables.values())
        }

    def at(self, unit: Unit, index: int) -> CallSite:
        """A site's call, which is resolved when it is first read."""
        call = unit.calls[index]
        if call is None:
            site = unit.facts.sites[index]
            call = unit.calls[index] = CallSite(
                pending=None, sealed=True, unit=unit, index=index, site=site
            )
            call.pending = [Flow(self._resolve, (call,))]
        return call

    def may_store(self, site: Site) -> bool:
        """Whether an operator can put an argument into a container, as `a[key] = value` does."""
        return bool(site.arguments) and last_name(site.callee) in self._storing

    def _resolve(self, call: CallSite) -> tuple[Invocation, ...]:
        chosen = self._candidates(call.unit, self._evaluate(call.unit, call.site.callee))
        if self._extensions and (extensions := self._extensions.chosen(call, chosen)):
            chosen = self._candidates(call.unit, extensions)
        if self._names.layout.factory_method and call.site.kind == "call":
            chosen = self._factories(call, chosen) or chosen
        elif self._names.layout.factory_method and call.site.kind == "new":
            # A method may have the name of the class that it makes.
            chosen = tuple([each for each in chosen if each.made]) or chosen
        if self._added:
            chosen = self._candidates(call.unit, self._added.called_at(call, chosen)) or chosen
            chosen = self._added.visible_from(call.unit, chosen)
        if self._names.layout.argument_labels:
            chosen = self._with_its_labels(call.site, chosen)
        if len(chosen) > 1 and self._names.layout.overloads:
            chosen = self.overloads.choose(call, chosen)
        if len(chosen) > _MOST_OPERATORS and call.site.kind == "operator":
            chosen = tuple([each for each in chosen if not each.is_override])
        earlier, is_shared = call.values, is_generic_wrapper(chosen)
        for invocation in filterfalse(set(earlier).__contains__, chosen) if earlier else chosen:
            self._passing.connect(call, invocation, is_shared)
        return chosen

    def _factories(self, call: CallSite, found: Sequence[Invocation]) -> tuple[Invocation, ...]:
        """The static methods that take the arguments of a call of their class."""
        unit, name = call.unit, self._names.layout.factory_method
        classes = dict.fromkeys(each.made.cls for each in found if each.made)
        members = [each for cls in classes for each in self._members.get(unit, cls, name)]
        return tuple(
            each
            for each in self._candidates(unit, members)
            if (function := each.function)
            and function.definition.kind == "static"
            and function is not unit.defined.get(call.site.scope)
            and takes(call, each, function)
            and not self.overloads.misfits(call, function)
        )

    def _with_its_labels(self, site: Site, found: tuple[Invocation, ...]) -> tuple[Invocation, ...]:
        """If no constructor has a call's labels, the compiler or a library supplies one."""
        kept = [each for each in found if not each.function or _may_run(site, each)]
        made = next((each.made for each in found if each.made), None)
        if made is not None and not kept:
            # A type that declares its own is given none, so the call means a library's namesake.
            own = made.cls.definition.variables.keys() & self._names.layout.constructors
            return () if own else (Invocation(made.cls, None, made),)
        if len(kept) == 1 and type(external := kept[0].target) is External and site.keywords:
            extensions = self._names.extended.get(external, ())
            added = [each for cls in extensions for each in self._invocations_of(cls)]
            kept = [each for each in added if each.function and _may_run(site, each)] or kept
        return tuple(kept)

    def _candidates(self, unit: Unit, callees: Sequence[Value]) -> tuple[Invocation, ...]:
        if len(callees) == 1 and (known := self._invocations.get(callees[0])):
            return known
        candidates: list[Invocation] = []
        for callee in callees:
            if type(callee) is Instance:
                for method in self._members.get(unit, callee, self._names.layout.call_method):
                    candidates += self._invocations_of(method)
            else:
                candidates += self._invocations.get(callee) or self._invocations_of(callee)
        return tuple(candidates)

    def _invocations_of(self, value: Value) -> tuple[Invocation, ...]:
        known = self._invocations.get(value)
        if known is None:
            if type(value) is Method:
                known = (_of_method(value),)
            elif type(value) is FunctionValue:
                takes_receiver = value.definition.explicit_receiver and not value.definition.extends
                known = (Invocation(value, value, shift=int(takes_receiver)),)
            elif type(value) is ClassValue or type(value) is Subclass:
                known = self._constructions(value)
            else:
                known = (Invocation(value),) if type(value) in (External, FunctionType) else ()
            self._invocations[value] = known
        return known

    def _constructions(self, value: ClassValue | Subclass) -> tuple[Invocation, ...]:
        cls = value if isinstance(value, ClassValue) else value.cls
        made = self._types.instance(cls, exact=value is cls and not cls.is_interface)
        constructors = [
            Invocation(self._members.method(function, made, slot.owner or cls), function, made)
            for name in self._names.layout.constructors
            for slot in self._hierarchy.declared(cls, name)
            for function in functions_in(slot)
        ]
        return tuple(constructors) or (Invocation(_constructed_by(cls), None, made),)


def _may_run(site: Site, invocation: Invocation) -> bool:
    # Without a label, nothing tells a constructor that is added to a standard type from its own.
    if invocation.made and invocation.made.cls.unit.prelude and not site.keywords:
        return False
    return invocation.function is not None and may_call(site, invocation.function.definition)


def _constructed_by(cls: ClassValue) -> ClassValue | External:
    """An open class that extends its namesake only adds to a class that outside code makes."""
    for base in cls.external_bases if cls.definition.open else ():
        if base.name.rpartition(".")[2] == cls.definition.name:
            return base
    return cls


def _of_method(method: Method) -> Invocation:
    definition = method.function.definition
    # An extension that is found as a member of its own class is called as a static method.
    takes_receiver = definition.explicit_receiver and (method.unbound or bool(definition.extends))
    return Invocation(method, method.function, None, method.override, int(takes_receiver))
