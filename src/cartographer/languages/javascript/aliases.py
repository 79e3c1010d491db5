"""The aliases in a bundler's configuration, read from its facts without running it."""

import re
from collections.abc import Iterator, Sequence
from posixpath import dirname

from cartographer.manifests.reader import ManifestReader, join
from cartographer.records.expressions import (
    Attribute,
    Collection,
    Defined,
    Either,
    Expression,
    Join,
    Name,
    Result,
    Text,
    Tuple,
)
from cartographer.records.facts import Facts, Variable

_CONFIGURATION = re.compile(
    r"(?:^|/)(?:vite|vitest|webpack|rollup|rspack|rsbuild|vue|svelte|nuxt|astro|craco|babel)"
    r"(?:\.\w+)*\.(?:config|conf|common|base)(?:\.\w+)*(\.[cm]?[jt]s)$"
)
_DEEPEST = 6


def read_aliases(reader: ManifestReader, paths: Sequence[str]) -> dict[str, dict[str, list[str]]]:
    """By a configuration's folder, a table in the form of tsconfig.json's `paths`."""
    tables: dict[str, dict[str, list[str]]] = {}
    for path in paths:
        found = _CONFIGURATION.search(path) if ".co" in path or ".base" in path else None
        if found and "alias" in (text := reader.text(path)):
            from cartographer.languages.javascript.grammar import lower

            table = tables.setdefault(dirname(path), {})
            for alias, target in _aliases(lower(found[1], text)):
                prefix, place = alias.rstrip("/*$"), join(dirname(path), target.strip("/*"))
                table |= {prefix: [place], f"{prefix}/*": [f"{place}/*".lstrip("/")]}
    return tables


def _aliases(facts: Facts) -> Iterator[tuple[str, str]]:
    """Both forms: `alias: { name: path }` and `alias: [{ find: name, replacement: path }]`."""
    for value in (each for scope in facts.scopes for each in _held(scope.variables.get("alias"))):
        for table in _objects(facts, value):
            entries = {
                name: "/".join(_texts(facts, variable.values[0]))
                for name, variable in facts.scopes[table.scope].variables.items()
                if variable.values and not name.startswith("<")
            }
            if "replacement" in entries:
                entries = {entries.get("find", ""): entries["replacement"]}
            yield from ((name, target) for name, target in entries.items() if name and target)


def _held(variable: Variable | None) -> list[Expression]:
    return variable.values if variable else []


def _objects(facts: Facts, value: Expression | None) -> list[Defined]:
    if isinstance(value, (Collection, Tuple, Either)):
        items = value.options if isinstance(value, Either) else value.items
        return [each for item in items for each in _objects(facts, item)]
    return [value] if type(value) is Defined else []


def _texts(facts: Facts, value: Expression | None, depth: int = 0) -> list[str]:
    """The literal pieces of a path, through whatever calls make it absolute."""
    inner: list[Expression | None] = []
    if type(value) is Text:
        return [value.text]
    if type(value) is Join:
        inner = [*value.parts]
    elif type(value) is Result:
        inner = [*facts.sites[value.site].arguments]
    elif type(value) is Attribute:
        inner = [value.of]
    elif type(value) is Name:
        inner = [*_held(facts.scopes[1].variables.get(value.name))[:1]]
    return [text for each in inner if depth < _DEEPEST for text in _texts(facts, each, depth + 1)]
