"""ASP.NET's controllers, whose routes several attributes and conventions spell together."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from cartographer.frameworks.filters import FILTERS
from cartographer.frameworks.rules import Framework
from cartographer.linking.definitions import functions_in
from cartographer.linking.values import ClassValue, FunctionValue
from cartographer.records.endpoints import Endpoint
from cartographer.records.expressions import Name, plain_name
from cartographer.records.facts import Facts
from cartographer.system.addresses import route_path, verb_in
from cartographer.system.findings import Findings, nearest
from cartographer.system.plugins.aspnet_attributes import standard_attribute
from cartographer.system.plugins.route_lambdas import name_handler, route_name, written_path
from cartographer.system.reader import Reader
from cartographer.system.terms import Definition, Term, term_of

_MINIMAL_API = frozenset({"MapGet", "MapPost", "MapPut", "MapPatch", "MapDelete"})
_TOKEN = re.compile(r"[\[{](area|controller|action)(?::\w+)?(?:=(\w+))?[\]}]", re.IGNORECASE)
_OPTIONAL = re.compile(r"/\{(\w+)(?::[^{}]*)?\?\}")
# Public methods that a controller overrides for the framework's own use.
_HOOK = re.compile(r"On[A-Z]\w*Execut\w+|OnException|OnAuthorization|Dispose(Async)?")
_DEFAULT_PATTERN = "{controller=Home}/{action=Index}/{id?}"
_MARKS = ("controller", "convention", "attributed action", "slugs")

_Attributes = dict[str, list[Term]]
"""The attributes of a class or method, by their names without `Attribute`."""


class _Convention(NamedTuple):
    """A pattern for the actions that have no template of their own."""

    pattern: str
    defaults: tuple[tuple[str, str], ...] = ()
    is_web_api: bool = False  # Of the older ASP.NET, where a method's name gives its verb.


def amend(path: str, facts: Facts) -> None:
    for site in facts.sites:
        if (name := plain_name(site.callee)) in _MINIMAL_API:
            name_handler(facts, site, route_name(verb_in(name), [written_path(site)]))
        elif site.kind == "decorator" and type(site.callee) is Name:
            # Unlike a decorator, an attribute's constructor is not given its target.
            site.arguments = []


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    marked = {name: reader.marked(framework, name) for name in _MARKS}
    controllers = _Controllers(reader, marked)
    for cls in controllers.all():
        for action, verb, path, name in controllers.routes(cls):
            where = (reader.program.symbol_of(action), action.unit.path, action.definition.line)
            findings.add_route(Endpoint("http", "serves", path, *where, verb, name, framework.name))


class _Controllers:
    def __init__(self, reader: Reader, marked: dict[str, list[Term]]) -> None:
        self._reader, self._program, self._marked = reader, reader.program, marked
        self._with_known_base = {term.defined for term in marked["controller"]}
        self._conventions: dict[str, list[_Convention]] = defaultdict(list)
        for term in marked["convention"]:
            self._conventions[term.unit.path] += reader.each(partial(self._convention, term))

    def all(self) -> list[ClassValue]:
        """A class whose base is unknown counts if it has, or inherits, an action with a route."""
        found = [term.defined for term in self._marked["controller"]]
        for term in self._marked["attributed action"]:
            for holder in self._reader.terms(term, "@class"):
                if isinstance(cls := holder.defined, ClassValue):
                    found += [cls, *self._program.hierarchy.descendants(cls)]
        return [
            cls
            for cls in dict.fromkeys(found)
            if isinstance(cls, ClassValue)
            and not (cls.unit.guest or cls.is_interface or cls.definition.type_parameters)
            and not any(part.abstract for _, part in cls.parts)
        ]

    def routes(self, cls: ClassValue) -> Iterator[tuple[FunctionValue, str, str, str]]:
        """Each action with a verb, a path and the name by which views refer to it."""
        shared = self._attributes(self._program.names.lineage(cls))
        prefixes = self._texts(shared["Route"] or shared["RoutePrefix"], "${0|template}")
        for action, own in () if shared["NonController"] else self._actions(cls):
            names = {
                "area": "".join(self._texts(own["Area"] or shared["Area"], "${0}")[:1]),
                "controller": cls.definition.name.removesuffix("Controller"),
                "action": "".join(self._texts(own["ActionName"], "${0}")[:1])
                or action.definition.name.removesuffix("Async"),
            }
            name = f"{names['controller']}#{names['action']}"
            for verb, template in self._templates(own):
                if prefixes or template is not None:
                    paths = [_joined(prefix, template or "") for prefix in prefixes or [""]]
                else:
                    paths = list(self._conventional(cls, action, names))
                if not verb and self._is_web_api(cls):
                    verb = verb_in(names["action"]) or "POST"
                for path in dict.fromkeys(paths):
                    yield action, verb, route_path([self._filled(path, names)]), name

    def _actions(self, cls: ClassValue) -> Iterator[tuple[FunctionValue, _Attributes]]:
        """The public methods, inherited ones too. An override keeps its base's attributes."""
        program = self._program
        same_signature = program.resolver.calls.overloads.same_signature
        for key in program.hierarchy.methods(cls):
            slots = program.hierarchy.declared(cls, key)
            methods = [each for slot in slots for each in functions_in(slot) if _is_action(each)]
            for method in methods:
                versions = [other for other in methods if same_signature(method, other)]
                attributes = self._attributes(versions)
                has_route = any(name == "Route" or verb_in(name) for name in attributes)
                is_served = has_route or cls in self._with_known_base
                if method is versions[0] and is_served and not attributes["NonAction"]:
                    yield method, attributes

    def _attributes(self, holders: Sequence[Definition]) -> _Attributes:
        """Of those with one name, the first holder's hide the others'."""
        found: _Attributes = defaultdict(list)
        for holder in reversed(holders):
            own: _Attributes = defaultdict(list)
            for call in self._program.decorators(term_of(holder)):
                name, term = standard_attribute(self._reader, call.term)
                own[name].append(term)
            found.update(own)
        return found

    def _templates(self, own: _Attributes) -> list[tuple[str, str | None]]:
        """Each verb with its template. One that has none takes those of `[Route]`."""
        stated: list[tuple[str, str | None]] = []
        for name, terms in own.items():
            for term in terms if name.startswith("Http") and verb_in(name) else ():
                stated += [(verb_in(name), each) for each in self._template(term, "0|template")]
        for term in own["AcceptVerbs"]:
            verbs = map(verb_in, self._reader.texts(term, "${*|*.@name}"))
            stated += [(verb, each) for verb in verbs for each in self._template(term, "Route")]
        routes = self._texts(own["Route"], "${0|template}")
        found = [(verb, template) for verb, template in stated if template is not None]
        bare = [verb for verb, template in stated if template is None]
        shared: Sequence[str | None] = routes or ([None] if bare or not found else [])
        return [*found, *[(verb, template) for verb in bare or [""] for template in shared]]

    def _template(self, attribute: Term, picker: str) -> Sequence[str | None]:
        is_given = self._reader.terms(attribute, picker)
        return self._reader.texts(attribute, f"${{{picker}}}") if is_given else [None]

    def _texts(self, attributes: Sequence[Term], template: str) -> list[str]:
        return [text for term in attributes for text in self._reader.texts(term, template)]

    def _filled(self, template: str, names: dict[str, str]) -> str:
        spelled = FILTERS["kebab"] if self._marked["slugs"] else str
        return _TOKEN.sub(lambda token: spelled(names[token[1].lower()]), template)

    # Conventional routes

    def _convention(self, call: Term) -> _Convention:
        text, name = partial(self._reader.text, call), self._reader.text(call, "${@name}")
        if name == "MapDefaultControllerRoute":
            return _Convention(_DEFAULT_PATTERN)
        position = 2 if "Area" in name else 1
        pattern = text(f"${{pattern|template|routeTemplate|url|{position}}}")
        defaults = {
            key: text(f"${{defaults.{key}|{position + 1}.{key}}}")
            for key in ("area", "controller", "action")
        }
        if "Area" in name:
            defaults["area"] = text("${areaName|1}")
        if text(f"${{defaults.id.@name|{position + 1}.id.@name}}") == "Optional":
            pattern = pattern.replace("{id}", "{id?}")
        given = tuple((key, value) for key, value in defaults.items() if value)
        return _Convention(pattern, given, name == "MapHttpRoute")

    def _conventional(
        self, cls: ClassValue, action: FunctionValue, names: dict[str, str]
    ) -> Iterator[str]:
        """An action's paths under the patterns of the nearest file that registers any."""
        is_web_api = self._is_web_api(cls)
        files = [
            file
            for file, listed in self._conventions.items()
            if any(each.is_web_api == is_web_api for each in listed)
        ]
        index = nearest(cls.unit.path, files)
        registered = [] if index is None else self._conventions[files[index]]
        fitting = [each for each in registered if _fits(each, names)]
        parameters = {parameter.name for parameter in action.definition.parameters}
        for convention in fitting or [_Convention("{area}/{controller}/{action}")]:
            pattern = _OPTIONAL.sub(lambda each: each[0] * (each[1] in parameters), convention[0])
            yield pattern
            yield _without_defaults(pattern, dict(convention.defaults), names)

    def _is_web_api(self, cls: ClassValue) -> bool:
        bases = self._program.hierarchy.external_bases(cls)
        return any(base.name.rpartition(".")[2] == "ApiController" for base in bases)


def _is_action(method: FunctionValue) -> bool:
    definition = method.definition
    is_public = definition.public and definition.kind == "method" and not definition.abstract
    return is_public and not method.unit.prelude and not _HOOK.fullmatch(definition.name)


def _joined(prefix: str, template: str) -> str:
    return (
        template.removeprefix("~") if template.startswith(("/", "~/")) else f"{prefix}/{template}"
    )


def _fits(convention: _Convention, names: dict[str, str]) -> bool:
    """A name that a pattern has no place for must be its default."""
    places = {token[1].lower() for token in _TOKEN.finditer(convention.pattern)}
    fixed = {"area": ""} | dict(convention.defaults)
    if "area" in places and not names["area"]:
        return False
    return all(
        names[key].lower() == value.lower() for key, value in fixed.items() if key not in places
    )


def _without_defaults(pattern: str, defaults: dict[str, str], names: dict[str, str]) -> str:
    """A request may leave out the last segments, where they have their default values."""
    segments = pattern.split("/")
    while segments and (token := _TOKEN.fullmatch(segments[-1])):
        key = token[1].lower()
        if (token[2] or defaults.get(key, "")).lower() != names[key].lower():
            break
        segments.pop()
    return "/".join(segments)
