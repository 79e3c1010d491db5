"""An application's parts: the service that runs each file, and what each need is for."""

from collections import defaultdict
from functools import cached_property
from posixpath import splitext
from typing import Literal, NamedTuple

from cartographer.records.files import folders_above
from cartographer.records.map import MapData
from cartographer.records.operations import Need, Service

BROWSER = "browser"
"""The key of the part that runs a service's own pages."""


class Purpose(NamedTuple):
    shape: Literal["store", "queue", "outside"]
    protocol: str = ""
    is_database: bool = False  # It can hold the entities.


_SQL = ("postgres", "mysql", "sqlite", "sqlserver", "oracle", "h2", "hsqldb")
_PURPOSES = {
    **dict.fromkeys(_SQL, Purpose("store", "SQL", is_database=True)),
    **dict.fromkeys(("elasticsearch", "meilisearch", "s3"), Purpose("store", "HTTP")),
    **dict.fromkeys(("redis", "memcached", "qdrant"), Purpose("store")),
    **dict.fromkeys(("kafka", "nats", "mqtt"), Purpose("queue")),
    **dict.fromkeys(("oidc", "stripe", "llm", "tika", "gotenberg"), Purpose("outside", "HTTP")),
    "mongodb": Purpose("store", is_database=True),
    "cassandra": Purpose("store", "CQL"),
    "clickhouse": Purpose("store", "SQL"),
    "rabbitmq": Purpose("queue", "AMQP"),
    "smtp": Purpose("outside", "SMTP"),
    "imap": Purpose("outside", "IMAP"),
    "ldap": Purpose("outside", "LDAP"),
}


def purpose_of(need: Need) -> Purpose:
    return _PURPOSES.get(need.kind, Purpose("outside"))


def key_of(part: Service | Need) -> str:
    """What a picture, a sequence and the page's anchors call a service or a need."""
    return f"service-{part.name}" if isinstance(part, Service) else f"need-{part.kind}"


def title_of(part: Service | Need) -> str:
    return part.name if isinstance(part, Service) else part.title or part.kind


class System:
    def __init__(self, data: MapData) -> None:
        self._data = data
        self._by_folder: dict[str, list[Service]] = defaultdict(list)
        for service in data.services:
            self._by_folder[service.folder].append(service)

    @property
    def has_parts(self) -> bool:
        """A lone program that talks to nothing is no system."""
        services = self._data.services
        return len(services) > 1 or any(each.needs for each in services) or bool(self.with_pages)

    def running(self, file: str, *, is_job: bool = False) -> Service | None:
        """Of the services that share a folder, a worker runs its jobs and a server the rest."""

        def fit(service: Service) -> tuple[bool, bool]:
            return (service.kind == "worker") == is_job, is_job and "worker" in service.name

        return max(self._holding(file), key=fit, default=None)

    def areas_of(self, service: Service) -> list[str]:
        names = self._areas_by_folder[service.folder]
        return [area.name for area in self._data.areas if area.name in names]

    def callers_of(self, service: Service) -> list[Service]:
        return [other for other in self._data.services if service.name in other.uses]

    def users_of(self, need: Need) -> list[Service]:
        return [service for service in self._data.services if need.kind in service.needs]

    def needs_of(self, service: Service) -> list[Need]:
        return [need for need in self._data.needs if need.kind in service.needs]

    def database_of(self, service: Service) -> Need | None:
        """The one that it uses under default settings, if that is clear."""
        known = [need for need in self.needs_of(service) if purpose_of(need).is_database]
        likely = [need for need in known if not need.optional] or known
        return likely[0] if len(likely) == 1 else None

    @cached_property
    def with_pages(self) -> list[Service]:
        """The services whose own templates or scripts request their routes."""
        files, symbols = self._data.files, self._data.symbols
        ends = {
            (files[symbol.file].file, files[symbols[link.target].file].file)
            for symbol in symbols
            for link in symbol.links
            if link.via == "http"
        }
        # A request from a file of the handler's own kind may be the server calling itself.
        found = {
            self.running(handler)
            for caller, handler in ends
            if splitext(caller)[1] != splitext(handler)[1]
            and self.running(caller) == self.running(handler)
        }
        return [service for service in self._data.services if service in found]

    @cached_property
    def _areas_by_folder(self) -> dict[str, set[str]]:
        areas = defaultdict(set)
        for listing in self._data.files:
            for service in self._holding(listing.file):
                areas[service.folder].add(listing.area)
        return areas

    def _holding(self, file: str) -> list[Service]:
        return next(filter(None, map(self._by_folder.get, folders_above(file))), [])
