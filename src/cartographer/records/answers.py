"""The answers to `where`, `explain`, `trace` and `routes`, which are also their JSON formats.

As in the map, prose is redacted plain text in which `backticks` mark code. Every list is bounded,
and its best item comes first.
"""

from msgspec import Struct

from cartographer.records.entities import Entity
from cartographer.records.files import Role
from cartographer.records.graph import SymbolKind
from cartographer.records.map import DataPath, Excerpt, HttpRoute, KeySymbol, Place, Requests
from cartographer.records.operations import Setting


class CoveringTest(Struct, frozen=True):
    file: str
    reason: str
    command: str = ""  # Runs the file from the root. Empty if the repository does not say how.


class Match(Struct, frozen=True):
    """A file in which a task may belong, with the symbol that fits it best."""

    file: str
    symbol: str
    line: int
    reasons: tuple[str, ...]
    summary: str
    excerpt: Excerpt  # Around the line that fits best.
    others: tuple[KeySymbol, ...] = ()  # The next best symbols of the same file.
    tests: tuple[CoveringTest, ...] = ()


class PlacesData(Struct, frozen=True):
    places: tuple[Match, ...]  # Each in a different file.
    left_out: int = 0  # Files that match less well.
    note: str = ""
    language: str = "en"


class Link(Struct, frozen=True):
    """A symbol that uses the target or that the target uses. `at` is the first such use."""

    file: str
    symbol: str
    line: int
    at: Place
    via: str = "call"
    label: str = ""  # Across a boundary, the address or topic.


class LeftOut(Struct, frozen=True):
    """How many items each list of an explanation lacks, and how many lines its excerpt does."""

    lines: int = 0
    members: int = 0
    related: int = 0
    callers: int = 0
    callees: int = 0
    affected: int = 0
    tests: int = 0


class Use(Struct, frozen=True):
    """A symbol that uses an entity, a setting or a route."""

    file: str
    symbol: str
    line: int  # Of its first use.


class EntityUses(Struct, frozen=True):
    """An entity, with all the code and routes that write or read it."""

    entity: Entity
    writers: tuple[Use, ...]
    readers: tuple[Use, ...]
    writing_routes: tuple[HttpRoute, ...]
    reading_routes: tuple[HttpRoute, ...]  # Without those that also write.


class SettingUses(Struct, frozen=True):
    """A setting, with every place that reads it or gives it a value."""

    setting: Setting
    readers: tuple[Use, ...]
    set_at: tuple[Place, ...]  # In examples, files of settings and deployments.
    needs: tuple[str, ...]  # The kinds of the outside systems that it is for.


class ExplanationData(Struct, frozen=True):
    file: str
    symbol: str  # `<module>` for a whole file.
    line: int
    end_line: int
    kind: SymbolKind
    role: Role
    summary: str
    excerpt: Excerpt
    members: tuple[KeySymbol, ...] = ()
    related: tuple[KeySymbol, ...] = ()  # Its bases and subtypes, or the like for a method.
    callers: tuple[Link, ...] = ()
    callees: tuple[Link, ...] = ()
    reached_by: DataPath | None = None  # The calls that lead here from an entry point.
    impact: str = ""
    affected: tuple[str, ...] = ()  # The files that a change can reach, the nearest first.
    tests: tuple[CoveringTest, ...] = ()
    left_out: LeftOut = LeftOut()
    note: str = ""
    language: str = "en"
    routes: tuple[HttpRoute, ...] = ()  # Those that it handles.
    stored: EntityUses | None = None  # If it is an entity.
    setting: SettingUses | None = None  # If it is an environment variable or a configuration key.


class RouteData(DataPath, frozen=True):
    """A path that has no steps if no calls join its two ends. `ending` then says so."""

    language: str = "en"


class RouteListing(HttpRoute, frozen=True):
    clients: tuple[Use, ...]
    tests: tuple[Use, ...]


class RoutesData(Struct, frozen=True):
    routes: tuple[RouteListing, ...]  # All that pass the filter, by path.
    total: int
    requests: Requests | None = None  # Given only without a filter.
    language: str = "en"


Answer = PlacesData | ExplanationData | RouteData | RoutesData
