"""The imports that Nuxt adds for components, composables and utilities."""

from collections.abc import Iterator, Mapping
from posixpath import basename, dirname, splitext

from inflection import camelize, underscore

from cartographer.frameworks.patterns import matches
from cartographer.records.expressions import Attribute, Name
from cartographer.records.facts import NO_SCOPE, Class, Facts
from cartographer.records.files import folders_above
from cartographer.system.plugins.javascript.imports import imported, uses_in

# By name, the file that offers it and the export there.
_Offers = dict[str, tuple[str, str]]

_FOR_PAGES = "{,app/,src/}{composables,utils,stores}/*"
_FOR_SERVER = "{,src/}server/utils/*"
_FOR_BOTH = "shared/utils/*"
_COMPONENTS = "{,app/,src/}components/*.{vue,jsx,tsx}"
_SERVER = "{,src/}server/*"


def amend_together(facts: Mapping[str, Facts]) -> None:
    roots = {dirname(path) for path in facts if basename(path).startswith("nuxt.config.")}
    places = {}
    for path in facts:
        root = next((folder for folder in folders_above(path) if folder in roots), None)
        if root is not None:
            places[path] = root, path.removeprefix(root).lstrip("/")
    offers: dict[tuple[str, bool], _Offers] = {(r, s): {} for r in roots for s in (False, True)}
    for path, (root, place) in places.items():
        exports = {name: (path, name) for name in facts[path].scopes[0].variables}
        if default := exports.pop("default", None):
            exports[camelize(underscore(splitext(basename(path))[0]), False)] = default
        if matches(place, (_FOR_PAGES, _FOR_BOTH)):
            offers[root, False] |= exports
        if matches(place, (_FOR_SERVER, _FOR_BOTH)):
            offers[root, True] |= exports
        if default and matches(place, _COMPONENTS):
            name = _component_name(place.partition("components/")[2])
            offers[root, False] |= {name: default, f"Lazy{name}": default}
    for path, (root, place) in places.items():
        _import_missing(path, facts[path], offers[root, matches(place, _SERVER)])


def _component_name(place: str) -> str:
    """`base/form/FormField.vue` is `BaseFormField`: a file need not repeat its folders."""
    folder, _, file = place.rpartition("/")
    prefix = underscore(folder).replace("/", "_").split("_")
    words = underscore(file.partition(".")[0]).split("_")
    words = [] if words == ["index"] else words
    repeated = (n for n in range(len(prefix)) if words[: len(prefix) - n] == prefix[n:])
    return camelize("_".join(filter(None, [*prefix[: next(repeated, len(prefix))], *words])))


def _import_missing(path: str, facts: Facts, offers: _Offers) -> None:
    for name, line in _names_used(facts):
        if name.name in offers and not _is_bound(facts, name):
            # A file's own names are in the scope after that of its exports.
            facts.scopes[1].variables[name.name] = imported(path, facts, *offers[name.name], line)


def _names_used(facts: Facts) -> Iterator[tuple[Name, int]]:
    for expression, line in uses_in(facts):
        used = expression
        while type(used) is Attribute:
            used = used.of
        if type(used) is Name:
            yield used, line


def _is_bound(facts: Facts, name: Name) -> bool:
    index = name.scope
    while index != NO_SCOPE:
        scope = facts.scopes[index]
        if name.name in scope.variables and type(scope) is not Class:
            return True
        index = scope.parent
    return False
