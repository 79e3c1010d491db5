"""What server templates ask of their server: the targets of their forms and links."""

from typing import Literal, NamedTuple, TypeAlias, final

from msgspec import Struct


@final
class Address(Struct, frozen=True, tag=True):
    """A URL, with None for each computed part. An empty one is that of the page itself."""

    parts: tuple[str | None, ...]


@final
class RouteName(Struct, frozen=True, tag=True):
    name: str
    action: str = ""  # That of the template's own controller, if no route has the name.


@final
class Action(Struct, frozen=True, tag=True):
    """A controller's method. Without a controller, it is the one that the template belongs to."""

    controller: str
    name: str


@final
class PageName(Struct, frozen=True, tag=True):
    """A Razor page, by its path among the pages. An empty path is the page itself."""

    path: str
    handler: str = ""


Target: TypeAlias = Address | RouteName | Action | PageName


class TemplateLink(Struct, frozen=True):
    method: str  # Empty where the template does not show how the target is requested.
    target: Target
    line: int
    may_be_scripted: bool = False  # A form with an id and no action, which a script may give it.


class TemplateCall(NamedTuple):
    owner: str  # The variable or member before the name. Empty for a function.
    name: str
    line: int


class Binding(NamedTuple):
    """An element's event, with the method that it runs."""

    file: str  # How the path of the method's file ends, in any spelling of its words.
    method: str
    line: int


class Message(NamedTuple):
    """What an inline script sends or awaits on a socket, or the socket's own address."""

    side: Literal["serves", "uses"]
    key: str
    line: int


class PageDirective(Struct, frozen=True):
    """An `@page` line, which makes its template answer requests."""

    route: str  # As written. It may be empty, or relative to the file's place.
    line: int


class Template(Struct, frozen=True):
    path: str
    language: str
    lines: int
    links: tuple[TemplateLink, ...]
    calls: tuple[TemplateCall, ...]
    pages: tuple[PageDirective, ...]
    includes: tuple[str, ...] = ()  # The templates that it includes or extends, as it names them.
    bindings: tuple[Binding, ...] = ()
    messages: tuple[Message, ...] = ()
    # The folder in which its `<base>` makes relative addresses start at the site's root.
    based_folder: str | None = None
    helper_files: tuple[str, ...] = ()  # Patterns for the files whose functions it can call.
