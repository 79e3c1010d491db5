"""Functions that are called as if they were methods of a type that they are not declared in."""

from collections.abc import Sequence

from cartographer.linking.definitions import functions_in
from cartographer.linking.names import Names
from cartographer.linking.overloads import Overloads, takes
from cartographer.linking.values import CallSite, Evaluate, FunctionValue, Invocation, Value
from cartographer.records.expressions import Attribute, Name, plain_name
from cartographer.records.keys import extension_key


class Extensions:
    """Chooses the extension functions that a call runs in place of a method."""

    def __init__(self, names: Names, overloads: Overloads, evaluate: Evaluate) -> None:
        self._names, self._overloads, self._evaluate = names, overloads, evaluate
        definitions = names.definitions
        self._member_names = {
            name
            for cls in definitions.classes
            for name, variable in cls.definition.variables.items()
            if not any(
                f.definition.extends
                for f in functions_in(definitions.slot(cls.unit, variable, cls))
            )
        }

    def chosen(self, call: CallSite, found: Sequence[Invocation]) -> list[Value] | None:
        """The extensions that a call runs in place of what its callee names, if there are any."""
        unit, callee, scope = call.unit, call.site.callee, call.site.scope
        if plain_name(callee) not in self._names.definitions.extension_names:
            return None
        if isinstance(callee, Attribute):
            if any(self._is_applicable(call, each) for each in found):
                return None
            visible = self._evaluate(unit, Name(extension_key(callee.name), scope))
            receivers = self._evaluate(unit, callee.of)
            # On an unknown receiver, a name that some class also has may well be that class's.
            may_guess = callee.name not in self._member_names
        else:
            visible = [each.target for each in found]
            receivers = self._evaluate(unit, Name(self._names.layout.receiver_name, scope))
            may_guess = False
        extensions = [v for v in visible if isinstance(v, FunctionValue) and v.definition.extends]
        fitting = self._overloads.extending(extensions, receivers, may_guess=may_guess)
        # An extension that wraps a library's method of the same name calls that, not itself.
        itself = call.unit.defined.get(scope)
        kept = [f for f in fitting if f is not itself or self._may_recur(call, f, receivers)]
        return [*kept] or None

    def _is_applicable(self, call: CallSite, member: Invocation) -> bool:
        """A method that only a subclass of the receiver's type has does not hide an extension."""
        function = member.function
        if function is None or member.is_override or not takes(call, member, function):
            return False
        return not self._overloads.misfits(call, function)

    def _may_recur(self, call: CallSite, itself: FunctionValue, receivers: Sequence[Value]) -> bool:
        is_receiver_known = self._overloads.extending([itself], receivers, may_guess=False)
        return bool(is_receiver_known) and not self._overloads.misfits(call, itself)
