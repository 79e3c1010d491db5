"""Applies the rules that say what a function is called, and whether it is a test or a property.

They change facts before linking, since symbols are made from those facts.
"""

from collections.abc import Iterator, Sequence

from cartographer.frameworks.patterns import PatternTable, expand, matches
from cartographer.frameworks.rules import Framework, Names, Naming
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression, either, last_name, plain_name
from cartographer.records.facts import NO_SCOPE, Class, Definition, Facts, Function, Site

_LONGEST_PATH = 120


class Conventions:
    """Changes a file's facts by the frameworks' `naming`, `test` and `getter` rules."""

    def __init__(self, frameworks: Sequence[Framework]) -> None:
        naming = [rule for framework in frameworks for rule in framework.naming]
        self._naming = PatternTable((name, rule) for rule in naming for name in expand(rule.call))
        self._keys = [rule.key for rule in naming if rule.key]
        tests = [rule for framework in frameworks for rule in framework.test]
        self._test_decorators = tuple(name for rule in tests for name in expand(rule.decorator))
        self._test_methods = tuple(name for rule in tests for name in expand(rule.member))
        getters = [rule for framework in frameworks for rule in framework.getter]
        self._getters = tuple(name for rule in getters for name in expand(rule.decorator))

    def apply(self, facts: Facts) -> None:
        if self._naming:
            self._name_functions(facts)
        if self._keys:
            self._name_members(facts)
        if self._test_decorators or self._test_methods:
            self._mark_tests(facts)
        if self._getters:
            self._mark_getters(facts)

    def _mark_tests(self, facts: Facts) -> None:
        """What a test defines is a part of it."""
        in_tests: set[int] = set()
        for index, scope in enumerate(facts.scopes):
            if scope.parent in in_tests or (
                type(scope) is Function and self._is_test(facts, scope)
            ):
                in_tests.add(index)
                if isinstance(scope, Definition):
                    scope.test = True

    def _is_test(self, facts: Facts, function: Function) -> bool:
        if function.decorators and is_decorated(facts, function, self._test_decorators):
            return True
        is_plain_method = function.kind == "method" and not function.parameters
        return is_plain_method and matches(function.name, self._test_methods)

    def _mark_getters(self, facts: Facts) -> None:
        for scope in facts.scopes:
            if type(scope) is not Function or scope.kind != "method" or not scope.decorators:
                continue
            if is_decorated(facts, scope, self._getters):
                scope.kind, scope.explicit_receiver = "getter", False

    def _name_members(self, facts: Facts) -> None:
        for scope in facts.scopes:
            if type(scope) is Class and scope.kind == "object":
                for key in filter(scope.variables.__contains__, self._keys):
                    for value in scope.variables[key].values:
                        if function := _anonymous(facts, value):
                            function.name, function.kind, function.public = key, "method", True

    def _name_functions(self, facts: Facts) -> None:
        for number, site in enumerate(facts.sites):
            for rule in self._naming.matching(last_name(site.callee)) if site.arguments else ():
                if rule.after == "variable":
                    _name_after_variable(facts, number, rule)
                elif type(site.callee) is form.Attribute and (handler := _handler(facts, site)):
                    if rule.after == "route":
                        handler.name = _route_name(facts, site, rule, handler)
                    else:
                        handler.name = _command_name(facts, site, rule)


def is_decorated(facts: Facts, definition: Definition, names: Names) -> bool:
    """Whether a definition has one of these decorators, with or without arguments."""
    for site in definition.decorators:
        decorator = facts.sites[site].callee
        if type(decorator) is form.Result:
            decorator = facts.sites[decorator.site].callee
        if matches(plain_name(decorator), names):
            return True
    return False


def _anonymous(facts: Facts, value: Expression | None) -> Function | None:
    scope = facts.scopes[value.scope] if type(value) is form.Defined else None
    return scope if type(scope) is Function and not scope.name else None


# Wrappers


def _name_after_variable(facts: Facts, number: int, rule: Naming) -> None:
    """In `save = debounce(() => …)`, the function is `save`, and a call of `save` runs it."""
    wrapped = next(_functions_wrapped(facts, facts.sites[number], rule), None)
    function, result = _anonymous(facts, wrapped), form.Result(number)
    index = facts.sites[number].scope
    while function is not None and index != NO_SCOPE:
        for name, variable in facts.scopes[index].variables.items():
            for position, value in enumerate(variable.values):
                if _without_cast(value) == result and name.isidentifier():
                    function.name = name
                    variable.values[position] = either(wrapped, value) or value
                    return
        index = facts.scopes[index].parent


def _functions_wrapped(facts: Facts, site: Site, rule: Naming) -> Iterator[Expression]:
    for argument in map(_without_cast, site.arguments):
        if type(argument) is form.Defined and _anonymous(facts, argument):
            yield argument
        elif type(argument) is form.Result:
            inner = facts.sites[argument.site]
            if matches(last_name(inner.callee), rule.call):
                yield from _functions_wrapped(facts, inner, rule)


def _without_cast(value: Expression | None) -> Expression | None:
    return value.of if type(value) is form.Typed else value


# Handlers


def _handler(facts: Facts, site: Site) -> Function | None:
    """The last argument apart from an object of options. It may stand inside middleware."""
    *earlier, given = site.arguments
    if earlier and type(given) is form.Defined and type(facts.scopes[given.scope]) is Class:
        given = earlier[-1]
    if type(given) is form.Result and facts.sites[given.site].arguments:
        given = facts.sites[given.site].arguments[-1]
    return _anonymous(facts, given)


def _command_name(facts: Facts, site: Site, rule: Naming) -> str:
    return _earlier_label(facts, site, rule).partition(" ")[0] or last_name(site.callee)


def _route_name(facts: Facts, site: Site, rule: Naming, handler: Function) -> str:
    """A name such as `GET /users`, or none if the call does not look like a route."""
    given = site.arguments[0]
    path = "" if type(given) in (form.Text, form.Join) else _earlier_label(facts, site, rule)
    if not path and len(site.arguments) > 1:
        spelling = _spelled(given)
        takes_request = any(matches(each.name, rule.parameter) for each in handler.parameters[:1])
        if (takes_request or spelling.startswith(("/", "*"))) and len(spelling) <= _LONGEST_PATH:
            path = spelling or "/"
    return f"{last_name(site.callee).upper()} {path}" if path and "\n" not in path else ""


def _earlier_label(facts: Facts, site: Site, rule: Naming) -> str:
    """The text that an earlier call in the chain was given, as in `route("/a").get(…)`."""
    while type(site.callee) is form.Attribute and type(site.callee.of) is form.Result:
        site = facts.sites[site.callee.of.site]
        label = next(iter(site.arguments), None)
        if last_name(site.callee) == rule.earlier and type(label) is form.Text:
            return label.text
    return ""


def _spelled(path: Expression | None) -> str:
    """A path much as the source has it, with `${name}` for each variable in a string."""
    match path:
        case form.Text(text) | form.Name(text):
            return text
        case form.Attribute(of, name):
            return f"{_spelled(of)}.{name}" if last_name(of) else name
        case form.Join(parts):
            return "".join(
                part.text if type(part) is form.Text else f"${{{_spelled(part)}}}" for part in parts
            )
        case form.Tuple(items) | form.Collection(_, items):
            return f"[{', '.join(map(_spelled, items))}]"
    return "…"
