"""What the rules and plug-ins have found. It is cached, so it holds only plain records."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from posixpath import commonpath
from typing import NamedTuple

from cartographer.records.configuration import ClientUse, SettingUse
from cartographer.records.deployment import Deployment
from cartographer.records.endpoints import Endpoint
from cartographer.records.graph import Call, Start
from cartographer.records.layout import EntryKind
from cartographer.system.data.drafts import Drafts
from cartographer.system.faults import Faults


class Served(NamedTuple):
    """A route, command or task. Its server is an index into `servers`, if that is known."""

    kind: EntryKind
    name: str
    symbol: str
    file: str
    line: int
    framework: str
    server: int | None = None
    method: str = ""


@dataclass
class Findings:
    """The routes, endpoints, entities and settings that the rules have found."""

    servers: list[Start] = field(default_factory=list)
    served: list[Served] = field(default_factory=list)
    endpoints: list[Endpoint] = field(default_factory=list)
    # Each key that a broker routes, with the queue that it routes it to.
    bindings: list[tuple[str, str]] = field(default_factory=list)
    # Handlers that a router names only by a string, so that linking has no edge to them.
    handed: list[Call] = field(default_factory=list)
    # Each route's handler, with each text in it that may name the template that it renders.
    views: list[tuple[str, str]] = field(default_factory=list)
    # Methods that may serve an operation of an OpenAPI document, which has their address.
    implementations: list[Endpoint] = field(default_factory=list)
    data: Drafts = field(default_factory=Drafts)
    settings: list[SettingUse] = field(default_factory=list)
    clients: list[ClientUse] = field(default_factory=list)
    deployments: list[Deployment] = field(default_factory=list)
    faults: Faults = field(default_factory=Faults)

    def add_route(self, route: Endpoint, server: int | None = None) -> None:
        self.endpoints.append(route)
        where = (route.symbol, route.file, route.line, route.framework)
        self.served.append(Served("routes", route.key, *where, server, route.method))

    def take_routes(self, framework: str) -> list[Endpoint]:
        """Remove a framework's routes, so that they can be added again at other addresses."""
        kind = ("http", "serves", framework)
        taken = [each for each in self.endpoints if (each.via, each.side, each.framework) == kind]
        self.endpoints = [e for e in self.endpoints if (e.via, e.side, e.framework) != kind]
        self.served = [s for s in self.served if (s.kind, s.framework) != ("routes", framework)]
        return taken


def nearest(file: str, others: Sequence[str]) -> int | None:
    """The index of the path that shares the most folders with a file, and has fewest others."""
    if len(others) < 2:
        return 0 if others else None
    shared = [(len(commonpath([file, other])), -other.count("/")) for other in others]
    return shared.index(max(shared))
