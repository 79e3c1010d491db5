"""What a parameter holds: the argument of the call that is being read, or else of each caller."""

from collections.abc import Callable, Sequence
from functools import cache
from sys import maxsize

from msgspec import Struct

from cartographer.linking.labels import arguments_by_parameter, is_labelled
from cartographer.linking.passing import is_generic_wrapper
from cartographer.linking.values import ClassValue, FunctionValue, Invocation, Method, Slot
from cartographer.records import expressions as form
from cartographer.system.choices import Choices
from cartographer.system.program import Program
from cartographer.system.terms import OMITTED, Call, Context, Definition, Term

_MOST_WRAPPERS = 8
_SAMPLED_CALLERS = 8


class Parameter(Struct, eq=False):
    slot: Slot
    function: FunctionValue
    name: str
    has_default: bool  # The variable's first value is its default, and not an assignment.


class Arguments:
    """Finds the argument behind a parameter, forking once for each caller."""

    def __init__(
        self, program: Program, choices: Choices, is_worth_asking: Callable[[Slot], bool]
    ) -> None:
        self._program, self._choices, self._is_worth_asking = program, choices, is_worth_asking
        self.asks_callers = True
        # How many more callers the value that is being read may be followed through.
        self.reach = maxsize
        # Each run of a search asks these again, and they depend on none of its choices.
        self.parameter_in = cache(self._find_parameter)
        self._argument = cache(self._find_argument)
        self._callers_of = cache(self._find_callers)
        self._builds_request = cache(self._is_request_builder)
        self._holds = cache(self._is_around)

    def given_to(self, parameter: Parameter, context: Context) -> Term | None:
        term = _entry_to(parameter.function, context) or self._caller(parameter, context)
        if term is None:
            return None
        if argument := self._argument(term.call, parameter):
            return argument.within(term.context)
        default = parameter.slot.variable.values[0] if parameter.has_default else OMITTED
        return Term(parameter.function.unit, default, context)

    def chosen_caller(self, function: Definition) -> Call | None:
        caller: Call | None = self._choices.answer_to(("caller", function))
        return caller

    def _find_parameter(self, slot: Slot) -> Parameter | None:
        function = self._program.function_taking(slot)
        if function is None:
            return None
        name = self._program.declaration(slot).name
        is_optional = any(p.name == name and p.optional for p in function.definition.parameters)
        return Parameter(slot, function, name, is_optional and bool(slot.variable.values))

    def _caller(self, parameter: Parameter, context: Context) -> Term | None:
        if not self.asks_callers:
            return None
        function, holder = parameter.function, context.holder
        is_builder = self._builds_request(function)
        is_wrapper = holder is not None and (is_builder or self._holds(function, holder))
        caller = self.chosen_caller(function)
        if caller is None:
            if context.distance >= _MOST_WRAPPERS:
                return None
            callers = self._callers_of(function, self._receiver_class(function, context))
            if not callers or not self.reach:
                return None
            if len(callers) > 1 and not self._is_worth_asking(parameter.slot):
                return None
            self.reach -= 1
            caller = self._choices.choose(("caller", function), callers, wide=is_wrapper)
        for invocation in self._program.invocations(caller) if is_builder else ():
            # The methods that send this request are those of the class that was made here.
            owner = function.unit.defined.get(function.definition.parent)
            self._choices.choose(("receiver", owner), [invocation.made and invocation.made.cls])
        distance = context.distance + is_wrapper
        outer = Context(caller if is_wrapper else holder, distance, receiver=context.receiver)
        return Term(caller.unit, form.Result(caller.number), outer)

    def _is_request_builder(self, function: FunctionValue) -> bool:
        """Whether it constructs objects that are used at once, as in `new Post(url).send()`."""
        if function.definition.kind != "constructor":
            return False
        calls = self._callers_of(function, None)[:_SAMPLED_CALLERS]
        return sum(self._program.next_in_chain(call) is not None for call in calls) > len(calls) / 2

    def _is_around(self, function: FunctionValue, call: Call) -> bool:
        """Whether a call is in a function's own body, or in an anonymous function there."""
        for around in self._program.enclosing(call.unit, call.site.scope):
            if around is function or (isinstance(around, FunctionValue) and around.identifier):
                return around is function
        return False

    def _receiver_class(self, function: FunctionValue, context: Context) -> ClassValue | None:
        owner = function.unit.defined.get(function.definition.parent)
        if not isinstance(owner, ClassValue):
            return None
        known = self._program.classes(context.receiver) if context.receiver else ()
        if len(known) == 1 and owner in self._program.names.lineage(known[0])[1:]:
            return known[0]
        chosen: ClassValue | None = self._choices.answer_to(("receiver", owner))
        return chosen

    def _find_callers(self, function: FunctionValue, receiver: ClassValue | None) -> Sequence[Call]:
        return [
            call
            for call, invocation in self._program.callers.get(function, ())
            if self._is_direct(call, function)
            and (receiver is None or self._may_receive(invocation, receiver))
        ]

    def _is_direct(self, call: Call, function: FunctionValue) -> bool:
        """Recursion, and a wrapper that runs many functions, would only mix up the arguments."""
        resolved = call.unit.calls[call.number]
        is_shared = resolved is not None and is_generic_wrapper(resolved.chosen)
        return not is_shared and not self._is_around(function, call)

    def _may_receive(self, invocation: Invocation, receiver: ClassValue) -> bool:
        target = invocation.target
        instance = invocation.made or (target.receiver if type(target) is Method else None)
        return instance is None or self._program.are_related(instance.cls, receiver)

    def _find_argument(self, call: Call | None, parameter: Parameter) -> Term | None:
        assert call is not None
        function, name = parameter.function, parameter.name
        definition, site, term = function.definition, call.site, Term(call.unit, None)
        own = [each for each in self._program.invocations(call) if each.function is function]
        arguments = site.arguments[own[0].shift if own else 0 :]
        if name == definition.extends:
            return term.at(site.callee.of if type(site.callee) is form.Attribute else None)
        if is_labelled(definition) and (given := arguments_by_parameter(site, definition)):
            return term.at(given[name]) if name in given else None
        if site.keywords and name in site.keywords:
            return term.at(site.keywords[name])
        position = [each.name for each in definition.parameters].index(name)
        if definition.parameters[position].variadic:
            extra = arguments[position:]
            # The list is made only once, which matters since a choice in it is known by its id.
            return term.at(form.Tuple(tuple(extra)) if extra or not site.rest else site.rest)
        if position < len(arguments):
            return term.at(arguments[position])
        if site.rest is not None:
            return term.at(form.Part(site.rest, position - len(arguments)))
        return term.at(None) if site.spread else None


def _entry_to(function: FunctionValue, context: Context) -> Term | None:
    while context.entry is not None:
        if context.function is function:
            return context.entry
        context = context.entry.context
    return None
