"""What it takes to run a repository, as the map shows it: services, needs, settings and guides."""

from typing import Literal

from msgspec import Struct

from cartographer.records.endpoints import Via

ServiceKind = Literal["client", "service", "worker"]
GuideKind = Literal["contributing", "development", "architecture", "glossary", "agents"]


class ServiceCall(Struct, frozen=True):
    """One service's use of another, with its first evidence."""

    service: str
    via: Via | None  # None if only a manifest joins the two, and it names no protocol.
    file: str
    line: int
    links: int = 0  # How many of the graph's links it stands for.


class ServiceEntry(Struct, frozen=True):
    file: str
    symbol: str
    line: int


class Service(Struct, frozen=True):
    """A program that the repository deploys. `file` and `line` are where that is declared."""

    name: str
    folder: str
    uses: tuple[str, ...]  # The names of the services that it calls.
    kind: ServiceKind = "service"
    file: str = ""
    line: int = 1
    language: str = ""
    entry: ServiceEntry | None = None
    calls: tuple[ServiceCall, ...] = ()  # One for each service and protocol.
    needs: tuple[str, ...] = ()  # The kinds of the outside systems that it talks to.


class Need(Struct, frozen=True):
    """An outside system. `file` and `line` are the strongest evidence for it."""

    kind: str
    optional: bool  # Nothing shows that it is used under default settings.
    file: str
    line: int
    title: str = ""  # Its usual name, such as `PostgreSQL`.
    evidence: str = ""
    embedded: bool = False  # It runs inside the program, so there is nothing to start.
    settings: tuple[str, ...] = ()  # The keys that say where it is.


class Setting(Struct, frozen=True):
    """An environment variable or a configuration key, spelt as the operator sets it."""

    name: str
    default: str | None  # None if it has none, or if that cannot be known.
    required: bool
    file: str
    line: int
    summary: str = ""  # The comment on it in an example file.
    reads: int = 0  # How many places in the code read it. With none, only a file lists it.


class Guide(Struct, frozen=True):
    """One of the team's own documents for people who work on the code."""

    kind: GuideKind
    file: str
