"""What Vue puts on a component's `this`: its `methods`, and services such as `$api`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from cartographer.records.expressions import (
    Attribute,
    Defined,
    Either,
    Expression,
    Receiver,
    Result,
    Text,
    Typed,
    plain_name,
)
from cartographer.records.facts import Class, Facts, Variable
from cartographer.system.findings import nearest
from cartographer.system.plugins.javascript.imports import imported, uses_in


def amend(path: str, facts: Facts) -> None:
    """A component's `methods` are seen by its markup, and on the `this` of all its options."""
    exported = facts.scopes[0].variables.get("default") if path.endswith(".vue") else None
    if exported is None:
        return
    # The script's own export comes first, and the markup's function last.
    component, template = exported.values[0], exported.values[-1]
    if type(component) is Result:
        component = next(iter(facts.sites[component.site].arguments), component) or component
    options = _object(facts, component)
    listed = options and options.variables.get("methods")
    if not options or not listed or not listed.values or type(template) is not Defined:
        return
    if methods := _object(facts, listed.values[0]):
        groups = [_object(facts, each) for own in options.variables.values() for each in own.values]
        for group in (options, *groups):
            if group is not None and group is not methods:
                group.bases = [listed.values[0]]
        for name in methods.variables:
            shown = facts.scopes[template.scope].variables.setdefault(name, Variable([]))
            shown.values.append(Attribute(listed.values[0], name))


def _object(facts: Facts, value: Expression | None) -> Class | None:
    """The literal that a value spells out, with or without a cast or others spread into it."""
    if type(value) is Typed:
        value = value.of
    if type(value) is Either:
        value = value.options[0]
    scope = facts.scopes[value.scope] if type(value) is Defined else None
    return scope if type(scope) is Class else None


def amend_together(facts: Mapping[str, Facts]) -> None:
    providers: dict[str, list[str]] = defaultdict(list)
    for path, own in facts.items():
        for name, value in list(_provided(own)):
            own.scopes[0].variables[name] = Variable([value])
            providers[name].append(path)
    for path, own in facts.items() if providers else ():
        for used, line in uses_in(own):
            if type(used) is Attribute and type(used.of) is Receiver and used.name in providers:
                members, files = own.scopes[used.of.scope].variables, providers[used.name]
                if used.name not in members:
                    file = files[nearest(path, files) or 0]
                    members[used.name] = imported(path, own, file, used.name, line)


def _provided(facts: Facts) -> Iterator[tuple[str, Expression]]:
    # Vue 2: `Vue.prototype.$api = api`.
    for scope in facts.scopes:
        if type(scope) is Class and plain_name(scope.extends).endswith("Vue"):
            for name, variable in scope.variables.items():
                yield from ((name, value) for value in variable.values[:1] if name.startswith("$"))
    # Vue 3: `app.config.globalProperties.$api = api`.
    for store in facts.stores:
        if plain_name(store.of) == "globalProperties":
            yield store.name, store.value
    # Nuxt 2: `inject("api", api)`, in a plugin that is given that function.
    for site in facts.sites:
        if plain_name(site.callee) == "inject" and "inject" in facts.scopes[site.scope].variables:
            match site.arguments:
                case [Text(name), provided] if provided is not None:
                    yield f"${name}", provided
