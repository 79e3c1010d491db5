"""The forms and links in a template's markup."""

import re
from dataclasses import dataclass
from functools import cache
from html.parser import HTMLParser

from cartographer.manifests.templates.bindings import bindings_in, bindings_in_code, may_bind
from cartographer.manifests.templates.calls import called_in
from cartographer.manifests.templates.embedding import Embedding, Snippet
from cartographer.manifests.templates.helpers import Helpers, names_own_page, names_site_root
from cartographer.manifests.templates.scripts import script_messages, script_requests
from cartographer.manifests.templates.syntaxes import Syntax
from cartographer.manifests.templates.tokens import tokenize
from cartographer.records.templates import (
    Action,
    Address,
    Binding,
    Message,
    PageName,
    RouteName,
    Target,
    TemplateCall,
    TemplateLink,
)

_METHODS = ("get", "post", "put", "patch", "delete")
_HTMX = {f"{prefix}{verb}": verb.upper() for prefix in ("hx-", "data-hx-") for verb in _METHODS}
# How Rails' UJS and Turbo give a link another method.
_LINK_METHODS = ("data-method", "data-turbo-method")
_NOT_LINKS = frozenset({"link", "base", "use", "image"})
_SCRIPT_ATTRIBUTE = re.compile(r"on[a-z]+$|@|x-(?:on:|data|init)|hx-on|v-on:")
_ADDRESS_ATTRIBUTE = re.compile(r"data-(?:[\w-]+-)?(?:url|href|endpoint)(?:-value)?")
_ID = re.compile(r"[\s_$|{]*[\w.]*\b(?:id|pk|slug)\s*(?:\}|$)", re.IGNORECASE)
_THYMELEAF_VALUE = re.compile(r"__.*?__|[$*#]?\{[^{}]*\}")
_THYMELEAF_OPERATORS = re.compile(r"['|+\s]")

_Attributes = dict[str, str]


@dataclass
class _Form:
    targets: list[Target]
    method: str
    line: int
    may_be_scripted: bool


class MarkupReader(HTMLParser):
    def __init__(self, path: str, text: str, syntax: Syntax) -> None:
        super().__init__()
        self._syntax, self._embedding = syntax, Embedding(text, syntax)
        self._helpers = Helpers(syntax, path)
        self._tokens = cache(tokenize)  # A snippet is read for its links, calls and includes.
        self._links: list[TemplateLink] = []
        self._form: _Form | None = None
        self._attribute_code: list[Snippet] = []
        self._seen: set[Snippet] = set()
        self._in_script = False
        self._path = path
        self.sets_base = False
        self.bindings: list[Binding] = []
        self.messages: list[Message] = []

    def links(self) -> list[TemplateLink]:
        self.feed(self._embedding.markup)
        self.close()
        self._close_form()
        for snippet in self._embedding.snippets:
            if "#" in snippet.code:
                self.bindings += bindings_in_code(
                    self._path, self._tokens(snippet.code), snippet.line
                )
            if snippet not in self._seen:
                requests = self._helpers.requests(self._tokens(snippet.code))
                self._links += [TemplateLink(*request, snippet.line) for request in requests]
        return sorted(dict.fromkeys(self._links), key=lambda link: link.line)

    def calls(self) -> list[TemplateCall]:
        """Each name once, at its first line. `links` must have read the markup."""
        lines: dict[tuple[str, str], int] = {}
        for snippet in (*self._embedding.snippets, *self._attribute_code):
            for called in called_in(self._tokens(snippet.code), self._syntax):
                lines.setdefault(called, snippet.line)
        return [TemplateCall(*called, line) for called, line in lines.items()]

    def includes(self) -> list[str]:
        snippets = (self._tokens(snippet.code) for snippet in self._embedding.snippets)
        return sorted({name for tokens in snippets for name in self._helpers.included(tokens)})

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        self._in_script = tag == "script"
        if _is_form(tag):
            self._open_form(tag, attributes)
        elif tag == "base":
            pieces = self._embedding.split(attributes.get("href", ""))
            self.sets_base = bool(pieces) and all(map(_stays_at_root, pieces))
        elif attributes.get("name") == "_method" and self._form:
            self._form.method = _method(attributes.get("value", ""))
        elif tag in self._syntax.address_tags:
            self._add(self._targets_of("/" + attributes.get("value", "").lstrip("/")), "")
        elif tag in ("button", "input"):
            inherited = self._form.method if self._form else ""
            method = _method(attributes.get("formmethod", inherited))
            self._add(self._targets(attributes, "formaction"), method)
        elif (
            attributes and tag not in _NOT_LINKS and (targets := self._targets(attributes, "href"))
        ):
            # A component may well send its request with another method than a plain link.
            default = "GET" if tag in ("a", "area", "navlink") else ""
            stated = next((attributes[key] for key in _LINK_METHODS if key in attributes), default)
            self._add(targets, _method(stated))
        for name in sorted(_HTMX.keys() & attributes.keys()):
            self._add(self._targets_of(attributes[name]), _HTMX[name])
        for name in attributes:
            self._read_attribute(tag, attributes, name)

    def _read_attribute(self, tag: str, attributes: _Attributes, name: str) -> None:
        value = attributes[name]
        if name.startswith("th:"):
            self._attribute_code.append(Snippet(value, self.getpos()[0]))
        if may_bind(name):
            self.bindings += bindings_in(self._path, name, value, self.getpos()[0])
        if _SCRIPT_ATTRIBUTE.match(name):
            self._read_script(value)
        elif _ADDRESS_ATTRIBUTE.fullmatch(name) and value != "/":
            targets = list(filter(_is_whole, self._targets_of(value)))
            self._add(targets, _method(attributes.get("data-method", "")))
        elif self._syntax.code_attribute_prefix and name[:1] == self._syntax.code_attribute_prefix:
            is_read = name[1:] == ("action" if _is_form(tag) else "href")
            targets = [] if is_read else self._targets(attributes, name[1:])
            self._add(targets, _method(attributes.get("method", "")))

    def handle_endtag(self, tag: str) -> None:
        self._in_script = False
        if _is_form(tag):
            self._close_form()

    def handle_data(self, data: str) -> None:
        if self._in_script:
            self._read_script(data)
        elif self._form and self._syntax.method_helpers:
            for snippet in self._snippets_in(data):
                method = self._helpers.form_method(self._tokens(snippet.code))
                self._form.method = method or self._form.method

    def handle_comment(self, data: str) -> None:
        self._seen.update(self._snippets_in(data))

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """HTML takes `<![word` for a comment, where older versions of the parser fail."""
        return self.parse_bogus_comment(i)

    def _read_script(self, script: str) -> None:
        for request in script_requests(script):
            method, line = _method(request.method), self.getpos()[0] + request.lines_before
            if method or not request.method:
                targets = self._targets_of(request.address)
                targets = targets if method else list(filter(_is_whole, targets))
                self._links += [TemplateLink(method, target, line) for target in targets]
        for side, key, lines_before in script_messages(script):
            self.messages.append(Message(side, key, self.getpos()[0] + lines_before))

    def _open_form(self, tag: str, attributes: _Attributes) -> None:
        self._close_form()
        if attributes.get("method") == "dialog":
            return  # It only closes the dialog that it is in.
        targets = self._targets(attributes, "action")
        has_tag_helper = tag in self._syntax.posting_tags or any(
            name.startswith("asp-") for name in attributes
        )
        default = "POST" if has_tag_helper else "GET" if tag == "form" else ""
        method = _method(attributes.get("th:method", attributes.get("method", default)))
        has_action = any(name.endswith("action") and attributes[name] for name in attributes)
        # A form with neither attribute is usually handled by a script.
        if (
            not targets
            and not has_action
            and ("method" in attributes or tag in self._syntax.posting_tags)
        ):
            targets = [Address(())]
        may_be_scripted = (
            "id" in attributes and targets == [Address(())] and "action" not in attributes
        )
        self._form = _Form(targets, method, self.getpos()[0], may_be_scripted)

    def _close_form(self) -> None:
        if form := self._form:
            self._links += [
                TemplateLink(form.method, each, form.line, form.may_be_scripted)
                for each in form.targets
            ]
        self._form = None

    def _add(self, targets: list[Target], method: str) -> None:
        self._links += [TemplateLink(method, target, self.getpos()[0]) for target in targets]

    def _targets(self, attributes: _Attributes, name: str) -> list[Target]:
        """Where an element leads. A plain attribute beside a computed one is only a mock-up."""
        if target := _tag_helper_target(attributes):
            return [target]
        if expression := attributes.get(f"th:{name}") or attributes.get(f"data-th-{name}"):
            return [_thymeleaf_address(expression)]
        prefix = self._syntax.code_attribute_prefix
        if prefix and (code := attributes.get(prefix + name)):
            return [request.target for request in self._helpers.requests(self._tokens(code))]
        return self._targets_of(attributes[name]) if name in attributes else []

    def _targets_of(self, value: str) -> list[Target]:
        pieces = self._embedding.split(value.strip())
        parts: list[str | None] = []
        starts_at_root = False
        for piece in pieces:
            if isinstance(piece, str):
                # The site's address may end in a slash of its own.
                parts.append(f"/{piece}" if starts_at_root and piece[:1].isalpha() else piece)
                starts_at_root = False
                continue
            if len(pieces) == 1 and names_own_page(piece.code):
                return [Address(())]
            self._seen.add(piece)
            tokens = self._tokens(piece.code)
            if targets := [request.target for request in self._helpers.requests(tokens)]:
                # More of a path after a helper's URL makes it another route's.
                last = pieces[-1]
                return [] if isinstance(last, str) and last.startswith("/") else targets
            address = self._helpers.address(tokens).parts
            is_root = not parts and address[:1] == (None,) and names_site_root(piece.code)
            parts += address[1:] if is_root else (*_start_of(piece.code, parts), *address)
            starts_at_root = is_root and not parts
        if not any(parts):
            return []
        is_relative = parts[0] and parts[0][0] not in "/#?~" and ":" not in parts[0]
        return [Address(("/", *parts) if is_relative and self._syntax.from_root else tuple(parts))]

    def _snippets_in(self, markup: str) -> list[Snippet]:
        return [piece for piece in self._embedding.split(markup) if not isinstance(piece, str)]


def _start_of(code: str, before: list[str | None]) -> tuple[str, ...]:
    """An address that starts with an id is relative. One that starts with other code may not be."""
    return ("./",) if not before and _ID.match(code) else ()


def _is_whole(target: Target) -> bool:
    """A script may read a relative address against any base."""
    return not isinstance(target, Address) or "".join(
        part or "" for part in target.parts[:2]
    ).startswith("/")


def _is_form(tag: str) -> bool:
    """`form`, or a component such as `x-form` or `form:form`."""
    return tag == "form" or tag.endswith(("-form", ".form", ":form"))


def _stays_at_root(piece: str | Snippet) -> bool:
    return piece == "/" if isinstance(piece, str) else names_site_root(piece.code)


def _method(written: str) -> str:
    """Empty for one that is computed."""
    return written.upper() if written.lower() in _METHODS else ""


def _tag_helper_target(attributes: _Attributes) -> Target | None:
    """The target that the attributes of ASP.NET Core's tag helpers name."""
    if "asp-route" in attributes:
        return RouteName(attributes["asp-route"])
    if "asp-page" in attributes or "asp-page-handler" in attributes:
        area, page = attributes.get("asp-area"), attributes.get("asp-page", "")
        page = f"/{area}{page}" if area and page.startswith("/") else page
        return PageName(page, attributes.get("asp-page-handler", ""))
    if "asp-action" in attributes or "asp-controller" in attributes:
        return Action(attributes.get("asp-controller", ""), attributes.get("asp-action", "Index"))
    return None


def _thymeleaf_address(expression: str) -> Address:
    """`@{/a/{b}(b=${c})}`, `@{'/a/' + ${b}}`, `@{/a/__${b}__}` or `|/a/${b}|`."""
    expression = expression.strip()
    if expression.startswith("@{"):
        expression = expression[2:].removesuffix("}")
    parts: list[str | None] = [*_start_of(expression, [])]
    for piece in _THYMELEAF_VALUE.split(expression):
        text, has_parameters, _ = piece.partition("(")
        parts += (_THYMELEAF_OPERATORS.sub("", text), None)
        if has_parameters:
            break
    return Address(tuple(part for part in parts[:-1] if part != ""))
