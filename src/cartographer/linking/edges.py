"""Resolved call sites as the graph's calls and exits."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cartographer.linking.exits import effect_of, hands_over
from cartographer.linking.resolver import Resolver
from cartographer.linking.symbols import Symbols
from cartographer.linking.values import (
    CallSite,
    ClassValue,
    FunctionType,
    FunctionValue,
    Invocation,
    Method,
    Outside,
    Unit,
    function_of,
)
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression, last_name, plain_name
from cartographer.records.facts import Site
from cartographer.records.graph import Call, Exit, ExitKind, Rule


class Edges:
    """The last reader of the call sites. It lets them go, to make room for the edges."""

    def __init__(self, resolver: Resolver, symbols: Symbols) -> None:
        self.calls: list[Call] = []
        self.exits: list[Exit] = []
        self.outcomes: Counter[str] = Counter()
        self._resolver, self._symbols = resolver, symbols
        self._function_names = resolver.names.definitions.function_names
        for unit in resolver.units:
            for index in sorted(unit.calls):
                self._add(unit.calls[index])
            unit.calls.clear()

    def _add(self, call: CallSite) -> None:
        unit, site = call.unit, call.site
        callees = self._callees(call)
        is_written = site.kind in ("call", "new")
        if is_written and not unit.guest:
            self.outcomes["inside" if callees else self._outcome(call)] += 1
        leaves = self._exit(call, callees) if is_written else None
        # Of a callee that is computed and unknown, nothing says that it runs what it is given.
        if is_written and not callees and (call.chosen or last_name(site.callee)):
            callees = dict.fromkeys(self._handed(call), "handed")
        if not callees and not leaves:
            return

        spell, caller = self._symbols.spell, self._symbols.around(unit, site.scope)
        arguments = tuple([spell(unit, each) for each in _all_arguments(site)])
        rest = call.index, site.guard, arguments, site.returned
        for callee, rule in callees.items():
            self.calls.append(Call(caller, callee, site.line, rule, *rest))
        if leaves:
            self.exits.append(Exit(caller, site.line, leaves, spell(unit, site.callee), *rest))

    def _callees(self, call: CallSite) -> dict[str, Rule]:
        callees: dict[str, Rule] = {}
        for invocation in call.chosen:
            callee = invocation.function or invocation.target
            if isinstance(callee, (FunctionValue, ClassValue)):
                identifier = self._symbols.id_of(callee)
                if identifier and callees.get(identifier, "override") == "override":
                    callees[identifier] = self._rule(call, invocation)
        return callees

    def _rule(self, call: CallSite, invocation: Invocation) -> Rule:
        kind, target = call.site.kind, invocation.target
        if kind == "decorator":
            return "decorator"
        if kind == "call" and self._arrived_as_value(call, invocation):
            return "callback"
        if invocation.is_override:
            return "override"
        if kind == "operator":
            return "operator"
        if invocation.made is not None:
            return "constructor"
        return "receiver" if isinstance(target, Method) and not target.unbound else "name"

    def _arrived_as_value(self, call: CallSite, invocation: Invocation) -> bool:
        """Whether the callee was handed here, instead of being named at the site."""
        callee = call.site.callee
        called = invocation.made.cls if invocation.made else invocation.function
        if called is None or type(callee) is form.ClassOf:
            return False
        name = plain_name(callee)
        # The functions of a dispatch table often share one name with the variable that holds them.
        is_table = isinstance(invocation.target, FunctionValue) and len(call.chosen) > 1
        is_namesake = name == called.definition.name and not is_table
        if is_namesake or name in self._resolver.layout.constructors:
            return False
        return called not in self._resolver.names.resolve(call.unit, callee)

    def _exit(self, call: CallSite, callees: dict[str, Rule]) -> ExitKind | None:
        if effect := effect_of(self._resolver, call):
            return effect
        is_named = callees and "callback" not in callees.values()
        return "callback" if not is_named and hands_over(self._resolver, call) else None

    def _outcome(self, call: CallSite) -> str:
        """Where a call that reaches no symbol leads: to a lambda, outside, or nobody knows."""
        known = [each for each in call.chosen if not isinstance(each.target, FunctionType)]
        for invocation in known:
            if invocation.function and not invocation.function.unit.prelude:
                return "inside"
        callee = call.site.callee
        if known or type(callee) is not form.Attribute:
            return "outside" if known else "unknown"
        is_member = self._resolver.hierarchy.is_member_name(last_name(callee))
        return "unknown" if is_member or plain_name(callee) in self._function_names else "outside"

    def _handed(self, call: CallSite) -> Iterator[str]:
        """The named functions that a call gives to code outside the repository to run."""
        site, resolver = call.site, self._resolver
        given = _all_arguments(site)
        if type(site.callee) is form.Attribute and self._is_task(call.unit, site.callee.of):
            given = (site.callee.of, *given)
        for argument in given:
            # A callable object hands itself to a scheduler, but not to a function such as `id`.
            if type(argument) is form.Receiver and type(site.callee) is form.Attribute:
                argument = form.Attribute(argument, resolver.layout.call_method)
            is_function = (
                type(argument) is form.Defined or plain_name(argument) in self._function_names
            )
            if not is_function or any(map(_only_stores, call.chosen)):
                continue
            named = resolver.solver.answer(resolver.results.functions_named_by, call.unit, argument)
            for function in map(function_of, named):
                if function and (identifier := self._symbols.id_of(function)):
                    yield identifier

    def _is_task(self, unit: Unit, named: Expression | None) -> bool:
        """Whether a name is a queue's task, which `task.delay()` and the like hand to a worker."""
        if plain_name(named) not in self._function_names:
            return False
        names = self._resolver.names
        for function in filter(None, map(function_of, names.resolve(unit, named))):
            sites = function.unit.facts.sites
            for index in function.definition.decorators:
                decorator = sites[index].callee
                if type(decorator) is form.Result:
                    decorator = sites[decorator.site].callee
                values = self._resolver.solver.answer(
                    self._resolver.evaluate, function.unit, decorator
                )
                if any(type(v) is Outside and v.api and v.api.role == "task" for v in values):
                    return True
        return False


def _all_arguments(site: Site) -> Sequence[Expression | None]:
    return (*site.arguments, *site.keywords.values()) if site.keywords else site.arguments


def _only_stores(invocation: Invocation) -> bool:
    """Whether a function of the prelude keeps its arguments, instead of calling one."""
    if invocation.function is None:
        return False
    variables = invocation.function.definition.variables.values()
    return not any(isinstance(each.declared, (form.Signature, form.Applied)) for each in variables)
