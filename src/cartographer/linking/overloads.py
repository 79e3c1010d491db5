"""Choosing among functions of one name by the number and the types of the arguments."""

from collections.abc import Sequence
from itertools import product
from operator import attrgetter
from typing import final

from msgspec import Struct

from cartographer.linking.declared import Types
from cartographer.linking.externals import CALLED
from cartographer.linking.hierarchy import Hierarchy
from cartographer.linking.labels import arguments_by_parameter, is_labelled
from cartographer.linking.names import Names
from cartographer.linking.values import (
    CallSite,
    ClassValue,
    Evaluate,
    External,
    FunctionType,
    FunctionValue,
    Instance,
    Invocation,
    Method,
    Value,
    function_of,
)
from cartographer.records.expressions import Applied, Expression, last_name

# How well an argument fits a parameter. A nearer ancestor scores between the first two.
_SAME, _CONVERTS, _UNKNOWN, _MISFIT = 100, 50, 20, -1000
# One overload runs. When more than this many fit equally, nearly all their edges would be false.
_MOST_TIED = 3

_target = attrgetter("target")


@final
class _OverloadSet(Struct, eq=False):
    """One receiver's functions of one name."""

    declared: list[tuple[Invocation, FunctionValue]]
    overrides: list[Invocation]
    outcomes: dict[tuple[Invocation, ...], tuple[Invocation, ...]] = {}  # By the winners.


_Group = _OverloadSet | tuple[Invocation, ...]


class Overloads:
    """Overload resolution: scores each candidate against a call's arguments."""

    def __init__(
        self, names: Names, hierarchy: Hierarchy, types: Types, evaluate: Evaluate
    ) -> None:
        self._names, self._hierarchy = names, hierarchy
        self._types, self._evaluate = types, evaluate
        self._groups: dict[tuple[tuple[Invocation, ...], tuple[Value, ...]], list[_Group]] = {}
        self._shapes: dict[FunctionValue, tuple[str | None, ...]] = {}
        self._fits: dict[tuple[Value, Value], int] = {}

    def choose(self, call: CallSite, candidates: tuple[Invocation, ...]) -> tuple[Invocation, ...]:
        """Keep the best of each receiver's overloads, and the overrides of those."""
        has_plain = FunctionValue in map(type, map(_target, candidates))
        named = tuple(self._names.resolve(call.unit, call.site.callee)) if has_plain else ()
        groups = self._groups.get((candidates, named))
        if groups is None:
            groups = self._groups[candidates, named] = self._grouped(candidates, named)
        chosen: tuple[Invocation, ...] = ()
        for group in groups:
            chosen += self._choose_among(call, group) if type(group) is _OverloadSet else group
        return chosen

    def _grouped(self, candidates: Sequence[Invocation], named: Sequence[Value]) -> list[_Group]:
        groups: dict[tuple[object, str], list[Invocation]] = {}
        has_function = any(each.function for each in candidates)
        for candidate in candidates:
            target, function = candidate.target, candidate.function
            if type(target) is ClassValue and target.is_interface and has_function:
                # An interface cannot be created, so the call means a factory of the same name.
                continue
            holder = target.receiver if type(target) is Method else None
            # Functions that arrived as values do not compete, whatever their names.
            competes = function and (holder or function in named or function.definition.extends)
            name = function.definition.name if function and competes else ""
            groups.setdefault((holder, name), []).append(candidate)
        return [
            self._overload_set(group) if name and len(group) > 1 else tuple(group)
            for (_, name), group in groups.items()
        ]

    def _overload_set(self, group: list[Invocation]) -> _OverloadSet:
        overrides = [each for each in group if each.is_override]
        declared: list[tuple[Invocation, FunctionValue]] = []
        for candidate in [each for each in group if not each.is_override] or overrides:
            function = candidate.function
            if function and not any(self._hides(*nearer, candidate) for nearer in declared):
                declared.append((candidate, function))
        return _OverloadSet(declared, overrides)

    def extending(
        self, extensions: list[FunctionValue], receivers: Sequence[Value], *, may_guess: bool
    ) -> list[FunctionValue]:
        """The extension functions whose receiver's type is nearest to that of these values."""
        fits = {
            each: self._fit(
                each, each.definition.variables[each.definition.extends].declared, receivers
            )
            for each in extensions
        }
        best = max(fits.values(), default=_MISFIT)
        is_guess = best <= _UNKNOWN
        if best == _MISFIT or (is_guess and not may_guess):
            return []
        return [each for each, fit in fits.items() if fit == best]

    def misfits(self, call: CallSite, function: FunctionValue) -> bool:
        """Whether some argument's type is unrelated to that of its parameter."""
        given = [self._evaluate(call.unit, argument) for argument in call.site.arguments]
        return self._score(function, given) < _MISFIT / 2

    def same_signature(self, one: FunctionValue, other: FunctionValue) -> bool:
        mine, theirs = self._shape(one), self._shape(other)
        if mine == theirs or len(mine) != len(theirs):
            return mine == theirs
        return all(a == b or a is None or b is None for a, b in zip(mine, theirs, strict=True))

    def _shape(self, function: FunctionValue) -> tuple[str | None, ...]:
        """The name of each parameter's type, or None for a type parameter, which matches any."""
        if function not in self._shapes:
            self._shapes[function] = tuple(
                None if self._is_variable(function, declared) else last_name(declared)
                for declared in _parameter_types(function)
            )
        return self._shapes[function]

    def _choose_among(self, call: CallSite, overloads: _OverloadSet) -> tuple[Invocation, ...]:
        fitting = overloads.declared
        if len(fitting) > 1:
            fitting = [pair for pair in fitting if takes(call, *pair)] or fitting
        if len(fitting) > 1:
            given = [self._evaluate(call.unit, argument) for argument in call.site.arguments]
            scores = [
                self._score(function, self._by_label(call, function) or given[each.shift :])
                for each, function in fitting
            ]
            best = max(scores)
            fitting = [pair for pair, score in zip(fitting, scores, strict=True) if score == best]
        if len(fitting) > 1 and self._names.layout.argument_labels:
            fitting = [pair for pair in fitting if self._fits_result(call, pair[1])] or fitting
        if len(fitting) > _MOST_TIED and not _are_platform_variants([each for _, each in fitting]):
            return ()
        winners = tuple([candidate for candidate, _ in fitting])
        if winners not in overloads.outcomes:
            replaceable = [function for _, function in fitting if not function.definition.final]
            overloads.outcomes[winners] = winners + tuple(
                each
                for each in overloads.overrides
                if each not in winners
                and each.function
                and any(self.same_signature(each.function, function) for function in replaceable)
            )
        return overloads.outcomes[winners]

    def _fits_result(self, call: CallSite, function: FunctionValue) -> bool:
        """A function that can return any type is chosen only where the context names one."""
        is_generic = self._is_variable(function, function.definition.returns.declared)
        return is_generic == (call.site.also_returns is not None)

    def _by_label(self, call: CallSite, function: FunctionValue) -> list[Sequence[Value]]:
        definition = function.definition
        given = is_labelled(definition) and arguments_by_parameter(call.site, definition)
        if not given:
            return []
        return [self._evaluate(call.unit, given.get(each.name)) for each in definition.parameters]

    def _hides(self, nearer: Invocation, function: FunctionValue, farther: Invocation) -> bool:
        """Whether a method found earlier in the lineage replaces one found later."""
        one, other = nearer.target, farther.target
        if not isinstance(one, Method) or not isinstance(other, Method) or farther.is_override:
            return False
        return one.owner is not other.owner and self.same_signature(function, other.function)

    def _is_variable(self, function: FunctionValue, declared: Expression | None) -> bool:
        is_plain = type(declared) is not Applied
        return is_plain and bool(self._types.variables_in(function.unit, declared))

    def _score(self, function: FunctionValue, arguments: list[Sequence[Value]]) -> float:
        parameters, variables = function.definition.parameters, function.definition.variables
        # On a tie, a function that needs neither a default nor a variadic list wins.
        score = -0.5 * any(each.variadic for each in parameters)
        score -= 0.1 * abs(len(parameters) - len(arguments))
        for position, values in enumerate(arguments if parameters else ()):
            parameter = parameters[position if position < len(parameters) else -1]
            declared = variables[parameter.name].declared
            fit = self._fit(function, declared, values)
            if parameter.variadic and type(declared) is Applied and declared.arguments:
                fit = max(fit, self._fit(function, declared.arguments[0], values))
            score += fit
        return score

    def _fit(
        self, function: FunctionValue, declared: Expression | None, values: Sequence[Value]
    ) -> int:
        known = [each for each in values if type(each) is not External or _type_name(each)]
        if not values:
            return _UNKNOWN
        expected = self._types.instantiate(function.unit, declared, self._types.unbound)
        if not known:
            # What a library returns is seldom of one of the project's own types.
            return _UNKNOWN - any(type(e) is Instance and not e.cls.unit.prelude for e in expected)
        if not expected:
            return _UNKNOWN + 1
        best = _MISFIT
        for pair in product(expected, known):
            if pair not in self._fits:
                self._fits[pair] = self._fit_one(*pair)
            best = max(best, self._fits[pair])
        if best == _SAME and type(declared) is Applied and len(declared.arguments) == 1:
            # `char[]` and `String[]` differ only in what they hold.
            cells = [
                each.arguments[0] for each in known if isinstance(each, Instance) and each.arguments
            ]
            held = [value for cell in cells for value in self._types.stated_in(cell)]
            inner = self._fit(function, declared.arguments[0], held)
            if inner < 0 or inner == _CONVERTS:
                return _CONVERTS
        return best

    def _fit_one(self, wanted: Value, value: Value) -> int:
        if function := function_of(value):
            signature = self._types.signature_of(wanted)
            if signature is None:
                return (
                    _UNKNOWN
                    if isinstance(wanted, External) and not self._is_plain(wanted)
                    else _MISFIT
                )
            return _SAME - abs(len(signature.parameters) - len(function.definition.parameters))
        if isinstance(value, FunctionType):
            return _SAME if self._types.signature_of(wanted) else _MISFIT
        wanted_name, name = _type_name(wanted), _type_name(value)
        if isinstance(value, Instance):
            lineage = self._names.lineage(value.cls)
            if isinstance(wanted, Instance) and wanted.cls in lineage:
                return _SAME - lineage.index(wanted.cls)
            inherited = [
                _last_word(base.name) for base in self._hierarchy.external_bases(value.cls)
            ]
            if isinstance(wanted, External) and wanted_name in inherited:
                return _CONVERTS
        elif isinstance(wanted, External) and wanted_name == name:
            return _SAME
        if self._names.layout.accepts(wanted_name, name):
            return _CONVERTS
        # Two outside types may be related in ways that the repository does not show.
        unrelated = isinstance(value, Instance) or isinstance(wanted, Instance)
        return _MISFIT if unrelated else _MISFIT // 2

    def _is_plain(self, wanted: External) -> bool:
        return _type_name(wanted) == self._names.layout.text_type


def takes(call: CallSite, invocation: Invocation, function: FunctionValue) -> bool:
    parameters = function.definition.parameters
    count = len(call.site.arguments) + len(call.site.keywords or ()) - invocation.shift
    least, has_room = 0, count <= len(parameters)
    for parameter in parameters:
        if parameter.variadic:
            has_room = True
        elif not parameter.optional:
            least += 1
    names = {parameter.name for parameter in parameters} if call.site.keywords else set()
    is_named_right = names.issuperset(call.site.keywords or ()) or is_labelled(function.definition)
    return has_room and is_named_right and (count >= least or call.site.spread)


def _parameter_types(function: FunctionValue) -> list[Expression | None]:
    definition = function.definition
    return [definition.variables[each.name].declared for each in definition.parameters]


def _type_name(value: Value) -> str:
    if isinstance(value, Instance):
        return value.cls.definition.name
    if isinstance(value, External) and value.name.endswith(CALLED):
        return _last_word(value.name)
    return ""


def _last_word(name: str) -> str:
    return name.removesuffix(CALLED).rpartition(".")[2]


def _are_platform_variants(functions: list[FunctionValue]) -> bool:
    """Whether these are plain functions of one signature, each for its platform or program."""
    signatures = {tuple(map(last_name, _parameter_types(each))) for each in functions}
    files = {each.unit for each in functions if each.definition.kind == "function"}
    return len(signatures) == 1 and len(files) == len(functions)
