"""The template languages, as syntaxes.toml describes them."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import msgspec
import tomli

_Delimiters = tuple[tuple[str, str], ...]  # Patterns for the start and the end.
_Places = tuple[str, ...]  # Where an argument may be, as positions or keywords. The first wins.


class Helper(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A function that makes a URL, or a whole link or form."""

    names: tuple[str, ...]
    method: str = ""  # That of its link or form, by default. Empty if it only makes a URL.
    route: _Places = ()  # A route's name.
    address: _Places = ()  # A path, or a call of another helper.
    action: _Places = ()
    controller: _Places = ()
    page: _Places = ()
    record: _Places = ()  # A variable named for a resource, which the form creates or updates.
    from_root: bool = False  # The path needs no leading slash.
    defaults_to_page: bool = False  # Given no target, the form is sent to its own page.
    links_records: bool = False  # Its address may be a variable that is named for a resource.
    wrapped: bool = False  # A function whose name ends in this one's takes the same arguments.


class Sender(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A function with which a script sends a request."""

    callee: str  # A pattern without groups.
    address: _Places = ("0",)
    method: str = ""  # By default.
    method_at: _Places = ()
    options: str = ""  # The position of the object that may state the method.


class Exchange(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A function with which a script opens a socket, or sends or awaits a message on one."""

    callee: str  # A pattern.
    side: Literal["serves", "uses"]
    key: str  # As the server's rules spell it, with `{name}` or `{lower}` for the first argument.


class Binder(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An attribute that names the method which an event runs."""

    attribute: str  # A pattern, which a helper's keyword may match too.
    value: str  # A pattern with the group `method`.
    file: str  # Where that method is, with the groups of `value` and `template` in braces.
    template: str = ""  # A pattern for the paths of the templates in which it counts.


class Syntax(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    suffixes: tuple[str, ...]
    folders: tuple[str, ...] = ()  # If any are given, a template is under one of them.
    like: str = ""  # The syntax that gives the fields which this one leaves out.
    comments: _Delimiters = ()
    code: _Delimiters = ()
    sigil: str = ""  # Starts code that has no closing delimiter, such as `@item.Name`.
    code_attribute_prefix: str = ""  # Starts the name of an attribute whose value is code.
    calls_without_brackets: bool = False  # Any lone name may be a call.
    concatenation: str = "+"
    interpolation: str = ""  # The pattern of code inside a double-quoted string.
    route_suffixes: tuple[str, ...] = ()  # A route's name and one of these is a function.
    router: str = ""  # `<router>.Controller.action` gives that action's address.
    address_tags: tuple[str, ...] = ()  # The `value` of each of these is a path from the root.
    posting_tags: tuple[str, ...] = ()  # Forms that are posted to their own page by default.
    method_helpers: tuple[str, ...] = ()  # These set the method of the form that they are in.
    includes: tuple[str, ...] = ()  # These show the template that they name.
    helper_files: tuple[str, ...] = ()  # Every template can call the functions in these.
    # If any are given, only a template under one of them has the server's objects as variables.
    server_folders: tuple[str, ...] = ()
    page_directive: str = ""  # A pattern whose group is the template's own route.
    from_root: bool = False  # Relative addresses start at the root, not at the page.
    helpers: tuple[Helper, ...] = ()


def syntax_of(path: str) -> Syntax | None:
    fitting = (each for each in syntaxes() if path.endswith(each.suffixes))
    return next((each for each in fitting if is_under(path, each.folders)), None)


def is_under(path: str, folders: tuple[str, ...]) -> bool:
    """Without any folders, every path is."""
    return not folders or not set(folders).isdisjoint(path.lower().split("/")[:-1])


def shared_folders() -> list[str]:
    return msgspec.convert(_document()["shared_folders"], list[str])


@cache
def syntaxes() -> list[Syntax]:
    tables = _document()["syntax"]
    by_name = {table["name"]: table for table in tables}
    completed = [by_name.get(table.get("like"), {}) | table for table in tables]
    return msgspec.convert(completed, list[Syntax])


@cache
def senders() -> list[Sender]:
    return msgspec.convert(_document()["sender"], list[Sender])


@cache
def exchanges() -> list[Exchange]:
    return msgspec.convert(_document()["exchange"], list[Exchange])


@cache
def binders() -> list[Binder]:
    return msgspec.convert(_document()["binder"], list[Binder])


@cache
def _document() -> dict[str, Any]:
    return tomli.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
