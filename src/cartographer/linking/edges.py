"""The resolver's findings as the graph's calls, exits and references."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cartographer.linking.definitions import functions_in
from cartographer.linking.resolver import Resolver
from cartographer.linking.symbols import Symbols
from cartographer.linking.values import (
    CallSite,
    ClassValue,
    FunctionType,
    FunctionValue,
    Instance,
    Invocation,
    Meaning,
    Method,
    Outside,
    Slot,
    Unit,
    Value,
    function_of,
)
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression, last_name
from cartographer.records.facts import Mention
from cartographer.records.graph import NO_SITE, Call, Exit, ExitKind, Reference, Rule


class Edges:
    def __init__(self, resolver: Resolver, symbols: Symbols) -> None:
        self.calls: list[Call] = []
        self.exits: list[Exit] = []
        self.references: list[Reference] = []
        self.outcomes: Counter[str] = Counter()
        self._resolver, self._symbols = resolver, symbols
        self._definitions = resolver.names.definitions
        for unit in resolver.units:
            for index in sorted(unit.calls):
                self._add_site(unit.calls[index])
            for mention in unit.facts.mentions:
                self._add_mention(unit, mention)

    def _add_site(self, call: CallSite) -> None:
        unit, site = call.unit, call.site
        callees: dict[str, Rule] = {}
        for invocation in call.chosen:
            callee = invocation.function or invocation.target
            if isinstance(callee, (FunctionValue, ClassValue)):
                identifier = self._symbols.id_of(callee)
                if identifier and callees.get(identifier, "override") == "override":
                    callees[identifier] = self._rule(call, invocation)
        if site.kind == "operator" and not callees:
            return
        if site.kind in ("call", "new") and not unit.guest:
            self.outcomes["inside" if callees else self._outcome(call)] += 1
        if not callees and site.kind != "decorator":
            callees = dict.fromkeys(self._handed(call), "handed")
        leaves = self._exit_kind(call)
        if not callees and not leaves:
            return

        spell, caller = self._symbols.spell, self._symbols.around(unit, site.scope)
        given = (*site.arguments, *site.keywords.values()) if site.keywords else site.arguments
        rest = call.index, site.guard, tuple([spell(unit, each) for each in given]), site.returned
        self.calls += [Call(caller, id_, site.line, rule, *rest) for id_, rule in callees.items()]
        if leaves:
            self.exits.append(Exit(caller, site.line, leaves, spell(unit, site.callee), *rest))

    def _rule(self, call: CallSite, invocation: Invocation) -> Rule:
        site, target = call.site, invocation.target
        if site.kind == "decorator":
            return "decorator"
        if (
            isinstance(target, Method)
            and target.override
            and not self._is_indirect(call, invocation)
        ):
            return "override"
        if site.kind == "operator":
            return "operator"
        if self._is_indirect(call, invocation):
            return "callback"
        if invocation.made is not None:
            return "constructor"
        return "receiver" if isinstance(target, Method) and not target.unbound else "name"

    def _is_indirect(self, call: CallSite, invocation: Invocation) -> bool:
        """Whether the callee arrived as a value, instead of being named at the site."""
        callee, function = call.site.callee, invocation.function
        called: ClassValue | FunctionValue | None = (
            invocation.made.cls if invocation.made else function
        )
        name = last_name(callee).removesuffix("()")
        if called is None or call.site.kind == "new" or type(callee) is form.ClassOf:
            return False
        is_plain = isinstance(invocation.target, FunctionValue) and len(call.chosen) > 1
        is_namesake = name == called.definition.name and not is_plain
        if is_namesake or name in self._resolver.layout.constructors:
            return False
        return called not in self._resolver.names.resolve(call.unit, callee)

    def _outcome(self, call: CallSite) -> str:
        """Whether a call that reaches no symbol is known to leave the repository."""
        if any(not isinstance(each.target, FunctionType) for each in call.chosen):
            is_lambda = any(
                each.function and not each.function.unit.prelude for each in call.chosen
            )
            return "inside" if is_lambda else "outside"
        callee = call.site.callee
        name = last_name(callee)
        is_ours = self._resolver.hierarchy.is_member_name(name) or (
            name.removesuffix("()") in self._definitions.function_names
        )
        return "outside" if type(callee) is form.Attribute and not is_ours else "unknown"

    def _handed(self, call: CallSite) -> Iterator[str]:
        """The named functions that a call gives to code outside the repository to run."""
        site, resolver = call.site, self._resolver
        if any(each.function and not _takes_function(each.function) for each in call.chosen):
            return
        for argument in (*site.arguments, *(site.keywords or {}).values()):
            # A callable object hands itself to a scheduler, but not to a function such as `id`.
            if type(argument) is form.Receiver and type(site.callee) is form.Attribute:
                argument = form.Attribute(argument, resolver.layout.call_method)
            named = resolver.solver.answer(resolver.results.functions_named_by, call.unit, argument)
            for function in map(function_of, named):
                if function and (identifier := self._symbols.id_of(function)):
                    yield identifier

    def _exit_kind(self, call: CallSite) -> ExitKind | None:
        for invocation in call.chosen:
            target = invocation.target
            role = target.api.role if isinstance(target, Outside) and target.api else None
            if role in ("database", "network", "files", "process"):
                return role
        if call.site.kind != "call":
            return None
        if any(isinstance(each.target, FunctionType) for each in call.chosen):
            return "callback"
        if any(each.function and not self._is_indirect(call, each) for each in call.chosen):
            return None
        variables = self._variables_called(call)
        found = [each for each in call.chosen if each.function]
        if found:
            return "callback" if variables and len(found) > 1 else None
        is_open = any(self._has_unknown_source(slot) for slot in variables)
        return "callback" if is_open and not any(each.made for each in call.chosen) else None

    def _variables_called(self, call: CallSite) -> list[Slot]:
        """The variable or own field that holds the callee, if it is not an import."""
        callee, resolver = call.site.callee, self._resolver
        found: Sequence[Meaning] = ()
        if type(callee) is form.Attribute and type(callee.of) is form.Receiver:
            cls = call.unit.defined[callee.of.scope]
            if isinstance(cls, ClassValue):
                found = resolver.hierarchy.declared(cls, callee.name)
        elif type(callee) is form.Name:
            found = resolver.names.meanings(call.unit, callee)
        slots = [slot for slot in found if isinstance(slot, Slot)]
        return [slot for slot in slots if not resolver.names.constants(slot)]

    def _has_unknown_source(self, slot: Slot) -> bool:
        """False for a mere short name, such as `write = sys.stdout.write`."""
        resolver, assigned = self._resolver, slot.variable.values
        return not assigned or not all(
            last_name(value) and resolver.solver.answer(resolver.evaluate, slot.unit, value)
            for value in assigned
        )

    def _add_mention(self, unit: Unit, mention: Mention) -> None:
        expression, definitions, id_of = mention.expression, self._definitions, self._symbols.id_of
        # A key may add `()` for a method, or `<,>` for a generic class, to the name.
        name = last_name(expression).rstrip("()<,>")
        if name in definitions.accessor_names:
            accessors = self._resolver.solver.answer(self._accessors, unit, mention)
            caller = self._symbols.around(unit, mention.scope)
            for accessor, rule in accessors.items():
                if callee := id_of(accessor):
                    self.calls.append(Call(caller, callee, mention.line, rule, NO_SITE))
        if name in definitions.function_names or name in definitions.class_names:
            for value in self._named_by(unit, expression):
                if isinstance(value, (ClassValue, FunctionValue)) and (used := id_of(value)):
                    user = self._symbols.around(unit, mention.scope)
                    self.references.append(Reference(user, used, mention.line))

    def _named_by(self, unit: Unit, expression: Expression) -> Sequence[Value]:
        """A definition that is named directly, or a method that is taken from an object."""
        resolver = self._resolver
        named = resolver.names.resolve(unit, expression)
        if named or type(expression) is not form.Attribute:
            return named
        methods = resolver.solver.answer(resolver.results.functions_named_by, unit, expression)
        return [each.function for each in methods if isinstance(each, Method) and not each.override]

    def _accessors(self, unit: Unit, mention: Mention) -> dict[FunctionValue, Rule]:
        expression, resolver = mention.expression, self._resolver
        owners: Sequence[Value] = ()
        if type(expression) is form.Attribute:
            owners = resolver.evaluate(unit, expression.of)
        elif type(expression) is form.Name:
            found = resolver.names.lookup(unit, expression)
            owners = (found.instance,) if isinstance(found, ClassValue) else ()
        wanted = "setter" if mention.assigned else "getter"
        return {
            function: "property"
            for owner in owners
            if isinstance(owner, Instance)
            for slots in resolver.members.slots(owner, last_name(expression))
            for slot in slots
            for function in functions_in(slot)
            if function.definition.kind == wanted
        }


def _takes_function(function: FunctionValue) -> bool:
    """Whether one of the prelude's functions calls an argument, instead of storing it."""
    declared = [variable.declared for variable in function.definition.variables.values()]
    return any(isinstance(each, (form.Signature, form.Applied)) for each in declared)
