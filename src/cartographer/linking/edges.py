"""Resolved call sites as the graph's calls and exits."""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import chain
from typing import NamedTuple

from msgspec import Struct

from cartographer.linking.callbacks import calls_user_function
from cartographer.linking.limits import is_megamorphic
from cartographer.linking.resolver import Resolver
from cartographer.linking.symbols import Symbols
from cartographer.linking.values import (
    CallSite,
    ClassValue,
    FunctionType,
    FunctionValue,
    Invocation,
    Method,
    Unit,
    function_of,
)
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression, last_name, plain_name
from cartographer.records.facts import Class, Site, SiteKind
from cartographer.records.graph import Call, Exit, ExitKind, Flag, Rule, text_flag

_Flags = tuple[tuple[int | str, Flag], ...]
_MAY_BE_FLAG = frozenset({form.Text, form.Scalar, form.Typed})
_MAY_BE_OBJECT = frozenset({form.Defined, form.Either})
_TRUTHS = {"true": True, "false": False}
# A callee that is found in several ways is credited to the most direct.
_rank = ("decorator", "operator", "constructor", "receiver", "name", "callback", "override").index


class Inspection(NamedTuple):
    """What the frameworks' rules add to the edges."""

    effects: Mapping[tuple[Unit, int], ExitKind]  # By call site.
    tasks: Set[str]  # The symbols that a queue runs.


class _Callees(Struct, gc=False):
    """The symbols that a site's invocations run, each with its rule."""

    callees: dict[str, Rule]
    is_named: bool  # It has callees, and none of them arrived as a value.


class Edges:
    """Builds the graph's calls and exits from the resolved call sites.

    It frees each file's sites once it has read them, to make room for the edges.
    """

    def __init__(self, resolver: Resolver, symbols: Symbols, inspection: Inspection) -> None:
        self._effects, self._tasks = inspection
        self.calls: list[Call] = []
        self.exits: list[Exit] = []
        self.outcomes = dict.fromkeys(("inside", "outside", "unknown"), 0)
        self._resolver, self._symbols = resolver, symbols
        self._function_names = resolver.names.definitions.function_names
        self._callees: dict[tuple[tuple[Invocation, ...], SiteKind, str], _Callees] = {}
        for unit in resolver.units:
            for call in filter(None, unit.calls):
                self._add(call)
            unit.forget_calls()

    def _add(self, call: CallSite) -> None:
        unit, site = call.unit, call.site
        name = last_name(site.callee)
        found = self._callees.get((call.chosen, site.kind, name)) or self._callees_of(call, name)
        callees, exit_kind = found.callees, None
        if site.kind == "call" or site.kind == "new":
            if not unit.guest:
                self.outcomes["inside" if callees else self._outcome(call)] += 1
            exit_kind = self._effects.get((unit, call.index))
            if not exit_kind and not found.is_named and calls_user_function(self._resolver, call):
                exit_kind = "callback"
            # A computed callee that is unknown may not run the functions that it is given.
            if not callees and (call.chosen or name):
                callees = self._handed(call)
        elif callees and site.kind == "operator" and self._has_megamorphic_operand(call):
            return
        if not callees and not exit_kind:
            return

        caller = self._symbols.around(unit, site.scope)
        arguments, flags = self._described_arguments(unit, site)
        line, index, guard, returned = site.line, call.index, site.guard, site.returned
        for callee, rule in callees.items():
            self.calls.append(
                Call(caller, callee, line, rule, index, guard, arguments, returned, "", flags)
            )
        if exit_kind:
            called = self._symbols.spell(unit, site.callee)
            self.exits.append(
                Exit(caller, line, exit_kind, called, index, guard, arguments, returned)
            )

    def _described_arguments(self, unit: Unit, site: Site) -> tuple[tuple[str, ...], _Flags]:
        """How each is spelt, and the flags among them. An object literal stands for its members."""
        spelt: list[str] = []
        flags: list[tuple[int | str, Flag | None]] = []
        given: Iterable[tuple[int | str, Expression | None]] = enumerate(site.arguments)
        for at, value in chain(given, site.keywords.items()) if site.keywords else given:
            if type(value) in _MAY_BE_OBJECT and (literal := _object_literal(unit, value)):
                members = [each for each in literal.variables.items() if each[0].isidentifier()]
                spelt += [name for name, _ in members]
                flags += [(name, _flag(form.either(*member.values))) for name, member in members]
            else:
                spelt.append(self._symbols.spell(unit, value))
                if type(value) in _MAY_BE_FLAG:
                    flags.append((at, _flag(value)))
        known = [(at, flag) for at, flag in flags if flag is not None] if flags else ()
        return tuple(spelt), tuple(known)

    def _callees_of(self, call: CallSite, name: str) -> _Callees:
        site = call.site
        callees: dict[str, Rule] = {}
        is_reusable = type(site.callee) is not form.ClassOf
        for invocation in call.chosen:
            callee = invocation.function or invocation.target
            if type(callee) is not FunctionValue and type(callee) is not ClassValue:
                continue
            if callee.identifier:
                rule = _rule(site.kind, invocation)
                if aliased := self._called_by_alias(call, invocation):
                    # It may still be named here, through an alias that only this site can see.
                    is_reusable = False
                    if aliased not in self._resolver.names.resolve(call.unit, site.callee):
                        rule = "callback"
                if known := callees.get(callee.identifier):
                    rule = min(rule, known, key=_rank)
                callees[callee.identifier] = rule
        if len(callees) > 1:
            callees = dict(sorted(callees.items(), key=lambda each: (_rank(each[1]), each[0])))
        is_named = bool(callees) and "callback" not in callees.values()
        found = _Callees(callees, is_named)
        if is_reusable:
            self._callees[call.chosen, site.kind, name] = found
        return found

    def _called_by_alias(
        self, call: CallSite, invocation: Invocation
    ) -> ClassValue | FunctionValue | None:
        """What an invocation runs, if the site calls it by another name than its own."""
        callee = call.site.callee
        called = invocation.made.cls if invocation.made else invocation.function
        if called is None or call.site.kind != "call" or type(callee) is form.ClassOf:
            return None
        name = plain_name(callee)
        # The functions of a dispatch table often share one name with the variable that holds them.
        is_table = type(invocation.target) is FunctionValue and len(call.chosen) > 1
        own_names = (name, self._resolver.layout.factory_method or name)
        is_namesake = called.definition.name in own_names and not is_table
        return None if is_namesake or name in self._resolver.layout.constructors else called

    def _has_megamorphic_operand(self, call: CallSite) -> bool:
        """In generic code the operand is as likely a string or a list, so no edge is made."""
        callee, resolver = call.site.callee, self._resolver
        operand = callee.of if type(callee) is form.Attribute else None
        return is_megamorphic(resolver.solver.answer(resolver.evaluate, call.unit, operand))

    def _outcome(self, call: CallSite) -> str:
        """Where a call that reaches no symbol leads: to a lambda, outside, or unknown."""
        is_known = False
        for invocation in call.chosen:
            if invocation.function and not invocation.function.unit.prelude:
                return "inside"
            is_known = is_known or type(invocation.target) is not FunctionType
        callee = call.site.callee
        if is_known or type(callee) is not form.Attribute:
            return "outside" if is_known else "unknown"
        is_member = self._resolver.hierarchy.is_member_name(callee.name)
        return "unknown" if is_member or plain_name(callee) in self._function_names else "outside"

    def _handed(self, call: CallSite) -> dict[str, Rule]:
        """The named functions that a call gives to code outside the repository to run."""
        site, resolver = call.site, self._resolver
        given = _all_arguments(site)
        owner = site.callee.of if type(site.callee) is form.Attribute else None
        if self._tasks and self._is_task(call.unit, owner):
            given = (owner, *given)
        handed: dict[str, Rule] = {}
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
                if function and function.identifier:
                    handed[function.identifier] = "handed"
        return dict(sorted(handed.items())) if len(handed) > 1 else handed

    def _is_task(self, unit: Unit, named: Expression | None) -> bool:
        """Whether a name is a queue's task, which `task.delay()` and the like hand to a worker."""
        if plain_name(named) not in self._function_names:
            return False
        functions = filter(None, map(function_of, self._resolver.names.resolve(unit, named)))
        return any(f.definition.decorators and f.identifier in self._tasks for f in functions)


def _rule(kind: SiteKind, invocation: Invocation) -> Rule:
    if kind == "decorator":
        return "decorator"
    if invocation.is_override:
        return "override"
    if kind == "operator":
        return "operator"
    if invocation.made is not None:
        return "constructor"
    target = invocation.target
    return "receiver" if type(target) is Method and not target.unbound else "name"


def _all_arguments(site: Site) -> Sequence[Expression | None]:
    return (*site.arguments, *site.keywords.values()) if site.keywords else site.arguments


def _object_literal(unit: Unit, value: Expression | None) -> Class | None:
    literal = value.options[0] if type(value) is form.Either else value
    scope = unit.facts.scopes[literal.scope] if type(literal) is form.Defined else None
    return scope if type(scope) is Class and scope.kind == "object" and not scope.name else None


def _flag(value: Expression | None) -> Flag | None:
    literal = value.of if type(value) is form.Typed else value
    if type(literal) is form.Text:
        return text_flag(literal.text) if literal.text.isidentifier() else None
    return _TRUTHS.get(literal.text.lower()) if type(literal) is form.Scalar else None


def _only_stores(invocation: Invocation) -> bool:
    """Whether a function of the prelude keeps its arguments, instead of calling one."""
    if invocation.function is None:
        return False
    variables = invocation.function.definition.variables.values()
    return not any(type(each.declared) in (form.Signature, form.Applied) for each in variables)
