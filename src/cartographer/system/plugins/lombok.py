"""The getters that Lombok writes for a class's fields."""

from cartographer.records.expressions import Defined
from cartographer.records.facts import Class, Facts, Function, Variable
from cartographer.records.keys import method_key
from cartographer.system.conventions import is_decorated

_WITH_GETTERS = ("Data", "Getter", "Value")


def amend(path: str, facts: Facts) -> None:
    for index, scope in enumerate(facts.scopes):
        if type(scope) is Class and is_decorated(facts, scope, _WITH_GETTERS):
            _add_getters(facts, index, scope)


def _add_getters(facts: Facts, index: int, cls: Class) -> None:
    """A getter has no source, so it has no name and is no symbol."""
    for name, field in list(cls.variables.items()):
        key = method_key(f"get{name[:1].upper()}{name[1:]}")
        if field.declared and key not in cls.variables:
            cls.variables[key] = Variable([Defined(len(facts.scopes))])
            getter = Function(index, {}, "", cls.line, cls.end_line, kind="method")
            getter.returns.declared = field.declared
            facts.scopes.append(getter)
