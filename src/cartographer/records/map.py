"""The map's data, which is also its JSON format.

Users store this format, so a field may be added, with a default, but never changed or removed.
Prose is plain text, already redacted and in the map's language, in which `backticks` mark code.
"""

from typing import Literal

from msgspec import Struct

from cartographer.records.endpoints import Via
from cartographer.records.entities import Entity
from cartographer.records.files import Role
from cartographer.records.graph import Resolution, Rule, SymbolKind
from cartographer.records.layout import Command, EntryKind
from cartographer.records.operations import Guide, Need, Service, Setting

FORMAT = 1


class Place(Struct, frozen=True):
    file: str
    line: int


class Excerpt(Struct, frozen=True):
    """Consecutive source lines, starting at `line`."""

    file: str
    line: int
    language: str
    text: str
    remaining: int = 0  # How many more lines the function, class or file has.


class LanguageShare(Struct, frozen=True):
    name: str
    files: int
    lines: int
    supported: bool = True


class Member(Struct, frozen=True):
    """One package of a repository that holds several."""

    name: str
    folder: str
    description: str = ""
    uses: tuple[str, ...] = ()


class Project(Struct, frozen=True):
    name: str  # Never the folder's name. Empty if the repository states none.
    description: str
    files: int  # Of the project's own source, as is `lines`.
    lines: int
    test_files: int
    languages: tuple[LanguageShare, ...]
    commands: tuple[Command, ...] = ()
    packages: tuple[Member, ...] = ()
    focus: str = ""


class Handler(Struct, frozen=True):
    """A route, command, task or exported name, under the entry point that serves it."""

    name: str
    file: str
    symbol: str
    line: int


class EntryPoint(Struct, frozen=True):
    file: str
    symbol: str
    line: int
    kind: EntryKind
    evidence: str
    name: str = ""
    summary: str = ""
    handlers: tuple[Handler, ...] = ()
    handler_count: int = 0  # In an older map, `handlers` holds only the first of them.


class KeySymbol(Struct, frozen=True):
    file: str
    symbol: str
    line: int
    kind: SymbolKind
    summary: str = ""


class CoreFile(Struct, frozen=True):
    file: str
    reasons: tuple[str, ...]
    lines: int = 0
    summary: str = ""
    symbols: tuple[KeySymbol, ...] = ()


class Step(Struct, frozen=True):
    file: str
    symbol: str
    line: int
    called_at: Place | None  # None for the first step.
    caller: int | None = None  # The index of the earlier step that calls this one.
    rule: Rule | None = None
    data: str = ""  # What is handed over.
    summary: str = ""
    excerpt: Excerpt | None = None  # Around the call; for the first step, its definition.
    via: Literal["call"] | Via = "call"
    label: str = ""  # Across a boundary, the address or topic that leads here.
    code: tuple[Excerpt, ...] = ()  # The start of its own definition, in one stretch or two.


class DataPath(Struct, frozen=True):
    """A pruned call tree, in the order it runs."""

    title: str
    steps: tuple[Step, ...]
    ending: str = ""  # Why the trace stops.
    ends_at: Excerpt | None = None  # Around the call that cannot be followed, if there is one.
    ending_line: int | None = None
    # The route, command or topic that the title puts into words. It is code, without backticks.
    address: str = ""
    ending_step: int | None = None  # The index of the step that holds `ending_line`.


class Move(Struct, frozen=True):
    """One thing to do in making a change."""

    text: str
    at: Place | None = None


class FirstChange(Struct, frozen=True):
    title: str
    file: str
    line: int
    kind: Literal["extend", "test", "todo", "task", "document"] = "extend"
    why: str = ""
    moves: tuple[Move, ...] = ()
    impact: str = ""  # How much depends on the place.
    test_file: str = ""
    test_command: str = ""
    excerpt: Excerpt | None = None


class Dependency(Struct, frozen=True):
    area: str
    weight: int  # Pairs of files joined by an import or a call.


class Area(Struct, frozen=True):
    name: str
    summary: str
    layer: int  # Entry points are in layer 0, and areas mostly use higher numbers.
    folders: tuple[str, ...]
    files: int
    lines: int
    uses: tuple[Dependency, ...] = ()
    service: str = ""  # The name of the service whose folder holds all of it, if there is one.


class Neighbour(Struct, frozen=True):
    file: int  # An index into the map's `files`.
    symbol: str
    line: int


class Neighbours(Struct, frozen=True):
    """The most central of the symbols that use one symbol, and of those that it uses."""

    users: tuple[Neighbour, ...]
    user_count: int
    uses: tuple[Neighbour, ...]
    use_count: int


class Listing(Struct, frozen=True):
    """One source file, for search and browsing."""

    file: str
    area: str
    lines: int
    summary: str = ""
    symbols: tuple[KeySymbol, ...] = ()
    uses: tuple[int, ...] = ()  # Indexes into the map's `files`.
    neighbours: tuple[Neighbours, ...] = ()  # One for each of `symbols`, or none in a minor file.


class SymbolLink(Struct, frozen=True, order=True, gc=False):
    """A hop across a boundary."""

    target: int  # An index into the map's `symbols`.
    via: Via
    label: str


class IndexedSymbol(Struct, frozen=True, omit_defaults=True, gc=False):
    """A class, a function or a file's top-level code, with all that it is joined to."""

    file: int  # An index into the map's `files`.
    symbol: str
    kind: SymbolKind
    line: int
    end_line: int
    summary: str = ""
    uses: tuple[int, ...] = ()  # What it calls, names or extends: indexes into `symbols`.
    links: tuple[SymbolLink, ...] = ()
    writes: tuple[int, ...] = ()  # Indexes into `entities`, as are `reads`.
    reads: tuple[int, ...] = ()
    settings: tuple[int, ...] = ()  # Indexes into `configuration`.


class Skipped(Struct, frozen=True):
    reason: str
    count: int
    examples: tuple[str, ...]  # Every path. Older maps hold only the first five.


class HttpRoute(Struct, frozen=True, order=True):
    method: str  # Empty if it takes any.
    path: str  # Parameters are `{name}`, and a part that cannot be known is `…`.
    file: str
    symbol: str
    line: int


class Request(Struct, frozen=True, order=True):
    method: str
    address: str
    file: str
    line: int


class Requests(Struct, frozen=True):
    """The places in the project that make a request or call a stub."""

    matched: int
    foreign: int  # To someone else's host.
    unmatched: tuple[Request, ...]


class Coverage(Struct, frozen=True):
    imports: Resolution = Resolution()
    calls: Resolution = Resolution()
    roles: dict[Role, int] = {}
    skipped: tuple[Skipped, ...] = ()
    notice: str = ""  # How much of the source is unread and why, if that is much.
    has_base_path: bool = False  # Some routes lie below a prefix that each deployment chooses.


class Churn(Struct, frozen=True):
    files: tuple[str, ...]  # One file, or a pair that changes together.
    commits: int


class PastChange(Struct, frozen=True):
    commit: str
    subject: str
    files: tuple[str, ...]


class History(Struct, frozen=True):
    commits: int
    note: str = ""
    busiest: tuple[Churn, ...] = ()
    together: tuple[Churn, ...] = ()
    example: PastChange | None = None


class Passage(Struct, frozen=True):
    """Prose that a model wrote, with citations that were checked."""

    # "overview", "file:PATH", "step:PATH_INDEX:STEP_INDEX" or "change:INDEX", counting from 0.
    about: str
    text: str
    citations: tuple[Place, ...] = ()
    model: str = ""
    excerpts: tuple[Excerpt, ...] = ()  # The cited lines, in the same order. Older maps have none.


class Choice(Struct, frozen=True):
    """Says that a model, and not the ranking, chose what leads one of the map's lists."""

    about: Literal["core_files", "paths", "first_changes"]
    model: str = ""
    journeys: tuple[str, ...] = ()  # For paths: the setting that keeps them without a model.


class MapData(Struct, frozen=True):
    format: int
    language: str
    project: Project
    entrypoints: tuple[EntryPoint, ...]
    core_files: tuple[CoreFile, ...]
    paths: tuple[DataPath, ...]
    first_changes: tuple[FirstChange, ...]
    areas: tuple[Area, ...] = ()
    key_types: tuple[KeySymbol, ...] = ()
    # Most important first and bounded in number. It holds every file that the map names elsewhere.
    files: tuple[Listing, ...] = ()
    coverage: Coverage = Coverage()
    history: History | None = None
    narration: tuple[Passage, ...] = ()
    routes: tuple[HttpRoute, ...] = ()
    requests: Requests | None = None
    entities: tuple[Entity, ...] = ()
    services: tuple[Service, ...] = ()
    needs: tuple[Need, ...] = ()  # The required ones first.
    configuration: tuple[Setting, ...] = ()  # The most important first.
    guides: tuple[Guide, ...] = ()
    other_paths: tuple[DataPath, ...] = ()  # The next best after `paths`, up to twelve in all.
    commands: tuple[Handler, ...] = ()  # What a user can type, by name.
    jobs: tuple[Handler, ...] = ()  # What a queue or a schedule runs, by name.
    symbols: tuple[IndexedSymbol, ...] = ()  # All those of `files`, in that order.
    choices: tuple[Choice, ...] = ()
