"""The targets that a snippet of a template's code names through its helper functions."""

import re
from collections.abc import Iterator
from posixpath import basename
from typing import NamedTuple

from inflection import pluralize

from cartographer.manifests.templates.syntaxes import Helper, Syntax
from cartographer.manifests.templates.tokens import Call, Token, Tokens, call_at, is_key, split
from cartographer.records.templates import Action, Address, PageName, RouteName, Target

_METHOD_OPTIONS = ("method", "turbo_method", "turbo-method", "data-method", "data-turbo-method")
_METHODS = frozenset({"GET", "POST", "PUT", "PATCH", "DELETE"})
# Through these, a route's helper is still the application's own.
_ROUTE_PROXIES = frozenset({"", "main_app", "helpers", "Rails.application.routes.url_helpers"})
_FORM_VIEWS = ("new", "edit", "_form")
_FORMAT_VERB = re.compile(r"%[dsv]")
# The names that templates give to the address at which their site is served.
_SITE_ROOT = re.compile(
    r"(base|root|site|app|script|context|sub|public|web|mount)_?(url|uri|path|href|root|name)"
    r"|prefix|url_?(root|base)|path_?base|context\.path|\b(base|root|ctx|location\.origin)\s*$|\bbase\b",
    re.IGNORECASE,
)
# How templates name the address of the page that they are drawing.
_OWN_PAGE = re.compile(
    r"\s*(?:(?:app\.)?request(?:\(\))?\W+(?:get_?)?(?:full_?|request_?)?(?:path|url|uri)"
    r"|\W*current_?(?:url|path)|url\W+(?:current|full)|.*\b(?:PHP_SELF|REQUEST_URI))\W*",
    re.IGNORECASE,
)
# Snippets are short. The limit keeps the cost of a long one linear.
_MOST_TOKENS = 200


class Request(NamedTuple):
    method: str
    target: Target


class Helpers:
    def __init__(self, syntax: Syntax, path: str) -> None:
        self._syntax = syntax
        self._view = basename(path).partition(".")[0]
        self._by_name = {name: helper for helper in syntax.helpers for name in helper.names}
        # An application's `styled_form_with` takes the arguments of `form_with`.
        self._by_ending = {
            f"_{name}": helper for name, helper in self._by_name.items() if helper.wrapped
        }
        self._endings = tuple(self._by_ending)

    def requests(self, tokens: Tokens) -> Iterator[Request]:
        """What each helper that is called here leads to."""
        tokens = tokens[:_MOST_TOKENS]
        claimed: set[Target] = set()
        for index, token in enumerate(tokens):
            if token.kind == "group":
                found = self._in_group(token)
            elif token.kind == "name" and not is_key(tokens, index):
                found = self._of_name(tokens, index)
            else:
                continue
            if found:
                # The URL that is given to a link's helper is not also a request of its own.
                is_own = token.kind == "name"
                yield from (e for e in found if (is_own and e.method) or e.target not in claimed)
                claimed.update(each.target for each in found)

    def form_method(self, tokens: Tokens) -> str:
        """The method that a snippet such as `@method('PUT')` gives to the form it is in."""
        if tokens and tokens[0].text in self._syntax.method_helpers:
            return _word(call_at(tokens, 0).inner).upper()
        return ""

    def included(self, tokens: Tokens) -> Iterator[str]:
        """The names of the templates that a snippet includes or extends."""
        for index, token in enumerate(tokens[:2]):
            if token.kind != "string" and token.text in self._syntax.includes:
                call = call_at(tokens, index)
                if token.text == ">" and index == 0:
                    yield "".join(each.text for each in call.inner[: _path_length(call.inner)])
                elif name := _first_word(call, ("partial",)) or _word(call.inner[:1]):
                    yield name

    def address(self, tokens: Tokens) -> Address:
        """A concatenation, in which all but the strings are unknown."""
        if path := _wrapped_path(tokens):
            pieces = _FORMAT_VERB.split(path)
            # An object's method may put that object's own address in front.
            is_method = tokens[0].text.startswith(("$", "@")) and "." in tokens[0].text[2:]
            return Address(tuple(part for text in pieces for part in (None, text))[not is_method :])
        parts: list[str | None] = []
        for term in split(tokens, self._syntax.concatenation):
            # C# marks a string that interpolates with a dollar sign.
            string, *others = term[1:] if term[0].text == "$" and term[1:] else term
            if others or string.kind != "string":
                parts.append(None)
            elif string.interpolates and self._syntax.interpolation:
                for text in re.split(self._syntax.interpolation, string.text):
                    parts += (text, None)
                parts.pop()
            else:
                parts.append(string.text)
        return Address(tuple(part for part in parts if part != ""))

    def _in_group(self, group: Token) -> list[Request]:
        """A component takes a method beside its address, as a link's helper does."""
        found = list(self.requests(group.inner))
        if not found:
            return []
        arguments = [Token("name", ""), Token("group", "(", group.inner)]
        stated = _stated_method(call_at(arguments, 0)) if len(found) == 1 else ""
        return [Request(each.method or stated or "", each.target) for each in found]

    def _of_name(self, tokens: Tokens, index: int) -> list[Request]:
        name = tokens[index].text
        owner, _, member = name.rpartition(".")
        helper = self._by_name.get(name) or self._by_name.get(member)
        if name.endswith(self._endings):
            wrapped = self._by_ending[next(filter(name.endswith, self._endings))]
            return self._of_call(wrapped, call_at(tokens, index))
        if helper and (name in helper.names or not helper.address):
            return self._of_call(helper, call_at(tokens, index))
        if self._syntax.router:
            *before, controller = owner.split(".")
            if before[-1:] == [self._syntax.router]:
                return [Request("", Action(controller, member))]
        is_variable = name.startswith("@")
        if name.endswith(self._syntax.route_suffixes) and not is_variable:
            route = RouteName(member.rpartition("_")[0])
            return [Request("", route)] if owner in _ROUTE_PROXIES else []
        return []

    def _of_call(self, helper: Helper, call: Call) -> list[Request]:
        stated = _stated_method(call) if helper.method else ""
        record = _given(call, helper.record)
        method = helper.method if stated is None else stated
        if targets := self._targets(helper, call):
            # A record decides its form's method, even if the form has an address of its own.
            methods = self._methods_of(record[0]) if record and not stated else [method]
            return [Request(each, target) for target in targets for each in methods]
        if helper.links_records and (route := _record_route(_given(call, helper.address))):
            return [Request(method, route)]
        if _given(call, helper.address + helper.action):
            return []
        if record:
            return self._of_record(record[0])
        is_called = helper.defaults_to_page and "0" in call.arguments
        return [Request(method, Address(()))] if is_called else []

    def _targets(self, helper: Helper, call: Call) -> list[Target]:
        if name := _first_word(call, helper.route):
            return [RouteName(name)]
        if page := _first_word(call, helper.page):
            return [PageName(page)]
        for argument in _given(call, helper.address):
            if inner := [each.target for each in self.requests(argument)]:
                return inner
            parts = self.address(argument).parts
            start = parts[0] if parts else None
            if start and start.startswith(("/", "~/")):
                return [Address(parts)]
            if start and helper.from_root and ":" not in start:
                return [Address(("/", *parts))]
        if action := _first_word(call, helper.action):
            return [Action(_first_word(call, helper.controller), action)]
        return []

    def _of_record(self, argument: Tokens) -> list[Request]:
        """Rails sends the form of `[:admin, @post]` to `admin_posts` or `admin_post`."""
        names = _record_names(argument)
        resource = "_".join(name.lstrip("@").removesuffix(".new").lower() for name in names)
        # The record of a controller's own form may have another name than its resource.
        create, update = ("create", "update") if self._view in _FORM_VIEWS else ("", "")
        routes = {
            "POST": RouteName(pluralize(resource), create),
            "PATCH": RouteName(resource, update),
        }
        return [Request(method, routes[method]) for method in self._methods_of(argument)]

    def _methods_of(self, record: Tokens) -> list[str]:
        """The form of a new record is a POST, and that of a saved one a PATCH."""
        if self._view == "new" or any(name.endswith(".new") for name in _record_names(record)):
            return ["POST"]
        return ["PATCH"] if self._view == "edit" else ["POST", "PATCH"]


def names_site_root(code: str) -> bool:
    return bool(_SITE_ROOT.search(code))


def names_own_page(code: str) -> bool:
    return bool(_OWN_PAGE.fullmatch(code))


def _record_route(arguments: list[Tokens]) -> RouteName | None:
    """Rails takes `@post` for `post_path(@post)`, and `[:edit, post]` for `edit_post_path`."""
    if not arguments or len(arguments[0]) != 1 or arguments[0][0].kind == "string":
        return None
    names = [name.lstrip("@") for name in _record_names(arguments[0])]
    is_plain = names and all(name.isidentifier() for name in names)
    return RouteName("_".join(names)) if is_plain else None


def _record_names(argument: Tokens) -> list[str]:
    is_nested = argument[0].text == "["
    terms = split(argument[0].inner, ",") if is_nested else [argument]
    return [term[0].text for term in terms]


def _path_length(tokens: Tokens) -> int:
    """How many tokens make up a bare path, such as `links/edit-form`, before any arguments."""
    marks = (index for index in range(1, len(tokens), 2) if tokens[index].text not in ("/", "-"))
    return next(marks, len(tokens))


def _wrapped_path(tokens: Tokens) -> str:
    """The path in `link "/posts/%d" .ID`, where the application's own function adds a base."""
    if len(tokens) < 2 or tokens[0].kind != "name":
        return ""
    if tokens[1].kind == "string":
        path = tokens[1].text
    else:
        given = call_at(tokens, 0).arguments.get("0", ())
        path = _word(given) or (_wrapped_path(given) if tokens[1].kind == "group" else "")
    return path if path.startswith("/") and not {"$", "{"} & set(path) else ""


def _stated_method(call: Call) -> str | None:
    """None if the call leaves the method to its default, and empty if it computes one."""
    for argument in _given(call, _METHOD_OPTIONS):
        word = _word(argument).upper()
        return word if word in _METHODS else ""
    named = (each.text for each in call.inner if each.text.startswith("FormMethod."))
    return next((name.rpartition(".")[2].upper() for name in named), None)


def _given(call: Call, places: tuple[str, ...]) -> list[Tokens]:
    return [call.arguments[place] for place in places if place in call.arguments]


def _first_word(call: Call, places: tuple[str, ...]) -> str:
    return next(map(_word, _given(call, places)), "")


def _word(argument: Tokens) -> str:
    """The string that an argument starts with. In Django, others follow it without a comma."""
    if not argument or argument[0].kind != "string":
        return ""
    is_operand = len(argument) > 1 and argument[1].kind == "mark"
    return "" if is_operand else argument[0].text
