"""The services that Vue's plugins put on the `this` of every component, such as `$api`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from cartographer.records.expressions import Attribute, Expression, Receiver, Text, plain_name
from cartographer.records.facts import Class, Facts, Variable
from cartographer.system.findings import nearest
from cartographer.system.plugins.javascript.imports import imported, uses_in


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
