"""The form of a framework's file. docs/frameworks.md explains each field with examples."""

from collections.abc import Iterator
from typing import Annotated, Literal, TypeAlias

from msgspec import Struct

from cartographer.records.endpoints import Via
from cartographer.records.entities import AccessKind, Action

Names: TypeAlias = str | tuple[str, ...]
"""One pattern or several, which may hold `*` and `{a,b}`."""

Picker: TypeAlias = Annotated[str, "picker"]
"""Leads from what a rule selected to a value, as `1|view` does."""

Template: TypeAlias = Annotated[str, "template"]
"""Text in which each `${picker}` stands for that value's text."""

RECEIVER = "@receiver"


class _Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, eq=False):
    pass


class Rule(_Table, frozen=True, kw_only=True):
    """Selects places in the code. Each subclass says what they mean."""

    call: Names = ()
    decorator: Names = ()
    subclass: Names = ()
    read: Names = ()
    file: Names = ()
    # Alone, any class's or file's member. With another selector, a member of what that selects.
    member: Names = ()
    # By template, the patterns that its text must match, or must not.
    when: dict[str, Names] = {}
    unless: dict[str, Names] = {}

    def __post_init__(self) -> None:
        if not any((self.call, self.decorator, self.subclass, self.read, self.file, self.member)):
            raise ValueError("a rule needs one of call, decorator, subclass, read, file or member")


class Function(Rule, frozen=True, kw_only=True):
    """What a library's function returns, and what it does with a function that it is given."""

    returns: str = ""  # The outside type of its result, or `@receiver`.
    # Its result in terms of its receiver's first type argument, as in `Optional T`.
    returns_element: str = ""
    value: Picker = ""  # What its result is.
    text: Template = ""  # The text of its result.
    callback: str = ""  # The position or keyword of the argument that it calls.
    callback_type: str = ""  # The outside type of that function's first parameter.
    callback_value: Picker = ""  # What that parameter is.


class Effect(Rule, frozen=True, kw_only=True):
    """A call that leaves the program."""

    kind: Literal["database", "network", "files", "process"]


class Program(Rule, frozen=True, kw_only=True):
    """Starts a program, as a root render does."""

    handler: Picker = ""  # The function that runs. By default, the code around the call.


class Placed(Rule, frozen=True, kw_only=True):
    """Something in the tree of routers, whose paths and names add up from the root."""

    path: Template = ""
    name: Template = ""
    parent: Picker = RECEIVER
    lead: Template = ""  # Goes before the paths of all the routers. The innermost one counts.
    absolute: bool = False  # Its path is not added to those above it.


class Application(Placed, frozen=True, kw_only=True):
    """Creates the thing that serves routes, commands or tasks."""


class Router(Placed, frozen=True, kw_only=True):
    """Creates a group of routes or commands. On a class, it groups the methods."""


class Mount(Placed, frozen=True, kw_only=True):
    """Puts a router, or what a function, class or file declares, under the parent."""

    target: Picker
    replaces: bool = False  # Its path, if it has one, replaces the router's own.


class Prefix(Rule, frozen=True, kw_only=True):
    """A path in front of all the framework's routes in the same project."""

    path: Template
    excluded: Picker = ""  # Lists the paths that do not get it.


class Handled(Placed, frozen=True, kw_only=True):
    handler: Picker = "@target"
    mounted_only: bool = False  # It counts only if it, or its class, is mounted.
    needs_handler: bool = False  # It counts only if its handler is the repository's own code.


class Route(Handled, frozen=True, kw_only=True):
    method: Template = ""  # Text that holds a verb, such as `GetMapping`. Without one, any method.
    replaces: bool = False  # Its path stands in for those of the routers above it.
    tentative: bool = False  # A guess from naming, which mostly yields to another rule's route.
    page: bool = False  # A front end draws it, so a client that requests data means another route.


class Command(Handled, frozen=True, kw_only=True):
    pass


class Task(Rule, frozen=True, kw_only=True):
    """A background job, which is an entry point."""

    handler: Picker = "@target"
    name: Template = ""


class Operation(Rule, frozen=True, kw_only=True):
    """A method that serves the operation of its name in an OpenAPI document."""

    path: Template = ""  # What the code puts before the document's paths.


class Request(Rule, frozen=True, kw_only=True):
    """An outgoing HTTP request, by address or by the route's name."""

    url: Template = ""
    base: Template = ""  # What a client puts before an address that has no host.
    name: Template = ""
    method: Template = ""
    via: Literal["http", "socket"] = "http"
    tentative: bool = False  # A guess from naming, which counts only if a route matches.


class Sender(Rule, frozen=True, kw_only=True):
    """Publishes, enqueues or calls a stub. It reaches each receiver that has the same key."""

    via: Via
    key: Template


class Receiver(Rule, frozen=True, kw_only=True):
    via: Via
    key: Template
    handler: Picker = "@target"
    method: str = ""  # For a procedure that also takes plain HTTP requests, their method.


class Binding(Rule, frozen=True, kw_only=True):
    """A broker's route, by which the receivers of a queue also get what is sent under a key."""

    key: Template
    queue: Template


class Entity(Rule, frozen=True, kw_only=True):
    """A model. Rules that pick the same class add up."""

    model: Picker = "@class"  # Its class, or `@self` for the call that defines it.
    name: Template = ""  # By default its class's name, or else its table's.
    table: Template = ""
    default_table: Template = ""  # Applies if no rule gives a table.
    fields: Picker = ""  # The literal or class that lists them. By default, the model.


class Field(_Table, frozen=True, kw_only=True):
    """Describes a member of the framework's models. The first that holds applies."""

    when: dict[str, Names] = {}
    unless: dict[str, Names] = {}
    name: Template = ""  # By default the member's.
    type: Template = ""  # By default the declared one. If it names a model, this is a relation.
    target: Template = ""  # The model or table that it refers to.
    many: bool = False


class Relation(Rule, frozen=True, kw_only=True):
    """A relation that a call declares, such as `has_many`."""

    target: Template
    owner: Picker = "@class"
    name: Template = ""
    many: bool = False


class Access(Rule, frozen=True, kw_only=True):
    """A read or write. It counts only if it leads to an entity."""

    kind: AccessKind
    model: Picker = RECEIVER  # A model, a row, or a chain of calls that starts at either.
    table: Template = ""  # The name of a table or a model, instead.


class Migration(Rule, frozen=True, kw_only=True):
    """A step of a schema that is written as code."""

    action: Action
    table: Template = "${0}"
    column: Template = ""
    type: Template = ""
    to: Template = ""  # A new name, or the table that a column refers to.


class Keyed(Rule, frozen=True, kw_only=True):
    """Reads settings. One that has a default, even a null one, is never required."""

    name: Template
    default: Picker = ""
    default_text: Template = ""  # For a default that is only a part of some text.
    required: bool = False
    # Conditions as in `when`, of which any one is enough.
    required_when: dict[str, Names] = {}
    optional_when: dict[str, Names] = {}
    absolute: bool = False  # The framework's `environment` rules leave its name alone.


class Setting(Keyed, frozen=True, kw_only=True):
    """Reads one environment variable or configuration key."""


class SettingGroup(Keyed, frozen=True, kw_only=True):
    """Fills a class or an object from settings. All but `target` and `prefix` read one field."""

    target: Picker = "@target"
    prefix: Template = ""
    name: Template = "${@name}"
    default: Picker = "@self"
    alias: Template = ""  # A name that takes no prefix.
    nested: Template = ""  # What a field of the project's own class adds to the prefix.
    skipped: Names = ()  # The fields that are no settings.


class Environment(Rule, frozen=True, kw_only=True):
    """Makes the framework's keys into environment variables, in capitals and with a prefix."""

    prefix: Template = ""
    separator: str = "_"  # What the dots of a key become.


class Need(Rule, frozen=True, kw_only=True):
    """Shows that the program talks to an outside system."""

    kind: str
    library: Names = ()  # Modules that are imported, or packages that a manifest depends on.

    def __post_init__(self) -> None:
        if not self.library:
            super().__post_init__()


class Mark(Rule, frozen=True, kw_only=True):
    """A place for the framework's plug-in to read."""

    name: str = ""


class Naming(_Table, frozen=True, kw_only=True):
    """Names an anonymous function, which makes it a symbol.

    Like `TestMarker`, it applies before linking, and so compares names as they are written.
    """

    after: Literal["variable", "route", "command", "key"]
    call: Names = ()
    key: str = ""  # The key under which an object literal holds the function.
    earlier: str = ""  # The call in the same chain that may hold the path or the command's name.
    parameter: Names = ()  # A handler's first parameter, which shows a route with any path.

    def __post_init__(self) -> None:
        needed, other = ("key", "call") if self.after == "key" else ("call", "key")
        if not getattr(self, needed) or getattr(self, other):
            raise ValueError(f"naming after a {self.after} takes `{needed}`, and no `{other}`")


class TestMarker(_Table, frozen=True, kw_only=True):
    """What makes a function a test, wherever its file lies."""

    decorator: Names = ()
    member: Names = ()  # The names of methods that take no arguments.


class Getter(_Table, frozen=True, kw_only=True):
    """Makes a method a property, which runs when it is read."""

    decorator: Names


class Example(_Table, frozen=True, kw_only=True):
    """A tiny repository, and all that must be found in it. Each one runs as a test."""

    files: str
    routes: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    tasks: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    entities: tuple[str, ...] | None = None
    accesses: tuple[str, ...] | None = None
    effects: tuple[str, ...] | None = None
    entrypoints: tuple[str, ...] | None = None
    settings: tuple[str, ...] | None = None
    needs: tuple[str, ...] | None = None
    deployments: tuple[str, ...] | None = None
    functions: tuple[str, ...] | None = None
    tests: tuple[str, ...] | None = None


class Framework(_Table, frozen=True, kw_only=True):
    """One framework's rules, as its TOML file gives them."""

    name: str
    language: str = ""  # Built-in files take it from their folder.
    source: str = ""  # Where its behaviour is documented.
    # If either is given, it applies only where a module or a file matches one of these.
    imports: Names = ()
    files: Names = ()
    trailing_slash: bool = False  # Whether `/a/` and `/a` are different addresses.
    optional_brackets: str = ""  # The two marks around an optional part of a path, such as `[]`.
    # The types and calls whose first argument is the model that they query, such as `DbSet`.
    queryable: Names = ()
    plugin: str = ""

    function: tuple[Function, ...] = ()
    effect: tuple[Effect, ...] = ()
    program: tuple[Program, ...] = ()
    application: tuple[Application, ...] = ()
    router: tuple[Router, ...] = ()
    mount: tuple[Mount, ...] = ()
    prefix: tuple[Prefix, ...] = ()
    route: tuple[Route, ...] = ()
    operation: tuple[Operation, ...] = ()
    command: tuple[Command, ...] = ()
    task: tuple[Task, ...] = ()
    request: tuple[Request, ...] = ()
    sender: tuple[Sender, ...] = ()
    receiver: tuple[Receiver, ...] = ()
    binding: tuple[Binding, ...] = ()
    entity: tuple[Entity, ...] = ()
    field: tuple[Field, ...] = ()
    relation: tuple[Relation, ...] = ()
    access: tuple[Access, ...] = ()
    migration: tuple[Migration, ...] = ()
    setting: tuple[Setting, ...] = ()
    setting_group: tuple[SettingGroup, ...] = ()
    environment: tuple[Environment, ...] = ()
    need: tuple[Need, ...] = ()
    mark: tuple[Mark, ...] = ()
    naming: tuple[Naming, ...] = ()
    test: tuple[TestMarker, ...] = ()
    getter: tuple[Getter, ...] = ()

    example: tuple[Example, ...] = ()

    def rules(self) -> Iterator[Rule]:
        for field in self.__struct_fields__:
            if isinstance(table := getattr(self, field), tuple):
                yield from (each for each in table if isinstance(each, Rule))
