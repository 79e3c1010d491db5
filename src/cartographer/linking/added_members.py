"""The methods that a repository adds to types from outside, such as a view's modifiers.

The type of what a library returns is unknown, and so are the protocols of its types. A call on
such a value is linked where the repository shows that the name can mean nothing else.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cartographer.linking.definitions import functions_in
from cartographer.linking.labels import arguments_by_parameter
from cartographer.linking.members import Members
from cartographer.linking.names import Names
from cartographer.linking.values import (
    CallSite,
    ClassValue,
    Evaluate,
    External,
    Instance,
    Invocation,
    Method,
    Unit,
    Value,
)
from cartographer.records.expressions import Attribute, Name, last_name
from cartographer.records.facts import Class, Function, Site


class AddedMembers:
    """Finds the extension methods that a call on an external value runs."""

    def __init__(self, names: Names, members: Members, evaluate: Evaluate) -> None:
        self._names, self._members, self._evaluate = names, members, evaluate
        self._methods: dict[str, list[Method]] = defaultdict(list)
        for method in self._all_added():
            self._methods[method.function.definition.name].append(method)
        for name in [*self._ambiguous()]:
            self._methods.pop(name, None)

    def called_at(self, call: CallSite, found: Sequence[Invocation]) -> Sequence[Value]:
        """The added methods that a call runs, if nothing else was found for it."""
        callee, unit = call.site.callee, call.unit
        methods = self._methods.get(last_name(callee))
        if not methods or any(type(each.target) is not External for each in found):
            return ()
        if type(callee) is Attribute:
            # A call on a type's name, as in `Json.obj()`, runs that type's own method.
            is_value = callee.of is not None and not last_name(callee.of)[:1].isupper()
            is_foreign = is_value and all(
                map(self._may_be_foreign, self._evaluate(unit, callee.of))
            )
        else:
            is_foreign = type(callee) is Name and bool(found)
        is_visible = [m for m in methods if m.function.definition.public or m.function.unit is unit]
        return is_visible if is_foreign else ()

    def visible_from(self, unit: Unit, found: tuple[Invocation, ...]) -> tuple[Invocation, ...]:
        """Drop the methods of other files' private extensions, and those that this file hides."""
        extensions = {each: _extension_holding(each) for each in found}
        own = [each for each in found if extensions[each] and _is_in(unit, each)]
        is_hiding = bool(own) and not self._names.layout.overloads
        return tuple(
            each
            for each, extension in extensions.items()
            if extension is None or each in own or (extension.public and not is_hiding)
        )

    def _all_added(self) -> Iterator[Method]:
        definitions = self._names.definitions
        for extension in definitions.extensions:
            unit, cls = extension.unit, extension.unit.defined[extension.index]
            if unit.importable and type(cls) is ClassValue and _is_foreign(cls):
                for variable in extension.definition.variables.values():
                    for function in functions_in(definitions.slot(unit, variable, cls)):
                        if function.definition.kind == "method":
                            yield self._members.method(function, cls.instance, cls)

    def _ambiguous(self) -> Iterator[str]:
        """The names that several types have, or that a library evidently has too."""
        definitions = self._names.definitions
        for name, methods in self._methods.items():
            # Without labels to tell them apart, one word such as `format` may be a library's.
            is_common = name.islower() and not self._names.layout.argument_labels
            if is_common or len({each.owner.definition.name for each in methods}) > 1:
                yield name
        for cls in definitions.classes:
            if not _is_foreign(cls):
                yield from (name for _, part in cls.parts for name in part.variables)
            elif cls.unit.prelude:
                yield from cls.definition.variables
        for unit in definitions.units:
            for site in unit.facts.sites:
                name = last_name(site.callee)
                if name in self._methods and self._means_another(unit, site, name):
                    yield name

    def _means_another(self, unit: Unit, site: Site, name: str) -> bool:
        """Whether a call fits no added method, or is made by one that wraps its namesake."""
        functions = [each.function for each in self._methods[name]]
        around = unit.facts.scopes[site.scope]
        if type(around) is Function and around.name == name and len(functions) == 1:
            return True
        return self._names.layout.argument_labels and all(
            arguments_by_parameter(site, each.definition) is None for each in functions
        )

    def _may_be_foreign(self, value: Value) -> bool:
        if type(value) is not Instance:
            return type(value) is External
        lineage = self._names.lineage(value.cls)
        return any(each.external_bases or each.unit.prelude for each in lineage)


def _extension_holding(invocation: Invocation) -> Class | None:
    function = invocation.function
    holder = function.unit.facts.scopes[function.definition.parent] if function else None
    # A private extension may still supply what a protocol requires.
    return (
        holder if type(holder) is Class and holder.extends and not invocation.is_override else None
    )


def _is_in(unit: Unit, invocation: Invocation) -> bool:
    return invocation.function is not None and invocation.function.unit is unit


def _is_foreign(cls: ClassValue) -> bool:
    return cls.unit.prelude or cls.definition.kind == "extension"
