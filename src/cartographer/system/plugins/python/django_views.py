"""Turns a route to a Django view class into one route for each method and action that it serves.

A mark's name lists what a library's base class provides. In `get=list`, the verb is served by the
class's own `get`, or else by its own `list`, or else by the library. `template=_form` is
what follows the model's name in the name of the default template.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from cartographer.frameworks.rules import Framework
from cartographer.linking.definitions import functions_in
from cartographer.linking.values import ClassValue, FunctionValue
from cartographer.records.endpoints import Endpoint
from cartographer.system.addresses import route_path
from cartographer.system.findings import Findings
from cartographer.system.plugins.python.django_models import model_of
from cartographer.system.reader import Reader
from cartographer.system.terms import Term, term_of

_VERBS = ("get", "post", "put", "patch", "delete")
_ANY_VERB = "*"
# What a router of the REST framework serves: the verb, and whether it is for one object.
_STANDARD_ACTIONS = {
    "list": ("get", False),
    "create": ("post", False),
    "retrieve": ("get", True),
    "update": ("put", True),
    "partial_update": ("patch", True),
    "destroy": ("delete", True),
}


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    registrations: dict[tuple[str, int], Term] = {}
    provided: dict[ClassValue, dict[str, str]] = defaultdict(dict)
    for rule, match in reader.selected(framework.mark):
        if isinstance(cls := match.term.defined, ClassValue):
            provided[cls].update(word.partition("=")[::2] for word in rule.name.split())
        else:
            registrations[match.term.unit.path, match.line] = match.term
    classes = {cls.identifier: cls for cls in reader.program.names.definitions.classes}

    def expanded(route: Endpoint) -> list[Endpoint]:
        cls, call = classes.get(route.symbol), registrations.get((route.file, route.line))
        if cls is None or call is None:
            return [route]
        view = _View(reader, cls, provided[cls])
        routes = list(view.routes(route, call)) or [route]
        if template := view.default_template():
            # An inherited handler also serves other classes, which have other templates.
            own = (each for each in routes if f"{each.symbol}.".startswith(f"{cls.identifier}."))
            findings.views += [(each.symbol, template) for each in own]
        return routes

    _replace_routes(findings, framework.name, expanded)


def _replace_routes(
    findings: Findings, framework: str, replaced: Callable[[Endpoint], list[Endpoint]]
) -> None:
    servers, others = {}, []
    for served in findings.served:
        if served.kind == "routes" and served.framework == framework:
            servers[served.name, served.file, served.line] = served.server
        else:
            others.append(served)
    endpoints, findings.endpoints, findings.served = findings.endpoints, [], others
    for endpoint in endpoints:
        place = (endpoint.key, endpoint.file, endpoint.line)
        if endpoint.framework == framework and place in servers:
            for route in replaced(endpoint):
                findings.add_route(route, servers[place])
        else:
            findings.endpoints.append(endpoint)


class _View:
    def __init__(self, reader: Reader, cls: ClassValue, provided: dict[str, str]) -> None:
        self._reader, self._cls, self._provided = reader, cls, provided
        self._methods = {
            name: function
            for name, slot in reader.program.hierarchy.methods(cls).items()
            for function in functions_in(slot)
        }

    def routes(self, route: Endpoint, call: Term) -> Iterator[Endpoint]:
        is_viewset = self._text(call, "${@name}") == "register"
        allowed = self._reader.texts(term_of(self._cls), "${http_method_names:upper}")
        is_limited = set(allowed) & set(map(str.upper, _VERBS))
        for each in self._of_viewset(route, call) if is_viewset else self._of_view(route, call):
            if each.method in allowed or not is_limited:
                yield each

    def default_template(self) -> str:
        """What a generic view shows if it names no template, without the folder and suffix."""
        declared = partial(self._reader.program.hierarchy.declared, self._cls)
        names_one = declared("template_name") or "get_template_names" in self._methods
        if "template" not in self._provided or names_one:
            return ""
        cls = term_of(self._cls)
        model = self._text(cls, "${model.@origin.@name:lower}") or self._model_name()
        suffix = self._text(cls, "${template_name_suffix}") or self._provided["template"]
        return model and model + suffix

    def _of_view(self, route: Endpoint, call: Term) -> Iterator[Endpoint]:
        # A viewset may be given its verbs by hand, as in `as_view({"get": "list"})`.
        chosen = self._reader.texts(call, "${1.@origin.0.@keys}=${1.@origin.0.@values}")
        actions = dict(each.partition("=")[::2] for each in chosen if each != "=")
        offered = actions or dict.fromkeys(self._methods, "") | self._provided
        for verb in (*_VERBS, _ANY_VERB):
            if verb in offered:
                symbol = self._handler(verb, offered[verb])
                yield replace(route, method=verb.upper().strip(_ANY_VERB), symbol=symbol)

    def _of_viewset(self, route: Endpoint, call: Term) -> Iterator[Endpoint]:
        has_slash = self._text(call, "${@receiver.@origin.trailing_slash}") != "False"
        lookup = self._text(term_of(self._cls), "${lookup_url_kwarg|lookup_field|'pk'}")
        basename = route.name + ("" if self._text(call, "${basename|2}") else self._model_name())

        def served(verb: str, is_detail: bool, tail: str, name: str, symbol: str) -> Endpoint:
            pieces = [route.key.rstrip("/"), f"{{{lookup}}}" * is_detail, tail, "/" * has_slash]
            path = route_path(pieces, trailing_slash=has_slash)
            return replace(
                route, key=path, method=verb.upper(), name=f"{basename}-{name}", symbol=symbol
            )

        for method, (verb, is_detail) in _STANDARD_ACTIONS.items():
            if method in self._methods or method in self._provided:
                symbol = self._handler(method, self._provided.get(method, ""))
                yield served(verb, is_detail, "", "detail" if is_detail else "list", symbol)
        for function in self._methods.values():
            for verb, action in self._extra_actions(function):
                kind = self._text(action, "${@name} ${detail|1}")
                is_detail = kind.startswith("detail_route") or kind.endswith("True")
                tail = self._text(action, "${url_path|@target.@name}")
                name = self._text(action, "${url_name|@target.@name:replace(_,-)}")
                yield served(verb, is_detail, tail, name, self._reader.program.symbol_of(function))

    def _extra_actions(self, function: FunctionValue) -> Iterator[tuple[str, Term]]:
        """Each verb that a method serves, with the `@action(...)` that holds its address."""
        reader, declared = self._reader, "@decorator(action,detail_route,list_route)"
        if not function.definition.decorators:
            return
        for action in reader.terms(term_of(function), declared):
            yield from ((verb, action) for verb in reader.texts(action, "${methods|0|'get'}"))
        # `@notes.mapping.delete` adds a verb to the action `notes`.
        for mapping in reader.terms(term_of(function), f"@decorator({','.join(_VERBS)})"):
            for action in reader.terms(mapping, f"@receiver.@receiver.{declared}"):
                yield self._text(mapping, "${@name}"), action

    def _handler(self, *names: str) -> str:
        own = next((self._methods[name] for name in names if name in self._methods), self._cls)
        return self._reader.program.symbol_of(own)

    def _model_name(self) -> str:
        """A viewset's routes are named after the model of its `queryset`."""
        for slot in self._reader.program.hierarchy.declared(self._cls, "queryset"):
            for value in slot.variable.values:
                return getattr(model_of(slot.unit.facts, value), "name", "").lower()
        return ""

    def _text(self, term: Term, template: str) -> str:
        return next(iter(self._reader.texts(term, template)), "")
