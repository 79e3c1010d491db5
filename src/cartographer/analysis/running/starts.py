"""The entry point at which a deployed program starts."""

import re
from collections.abc import Sequence, Set
from functools import cached_property
from posixpath import basename, dirname

from cartographer.analysis.codebase import Codebase, is_within
from cartographer.analysis.entries import Entry
from cartographer.analysis.entries.programs import find_programs
from cartographer.analysis.names import word_set
from cartographer.analysis.running.homes import Homes
from cartographer.records.deployment import Deployment

# These only start the framework's own server, which then loads the application.
_CONSOLES = word_set("artisan console rails thrust")
# These are a library's own programs, so no `main` of the project starts them.
_JOB_RUNNERS = word_set("arq celery dramatiq huey_consumer rake rq rqworker sidekiq taskiq")


class Starts:
    def __init__(self, codebase: Codebase, entries: Sequence[Entry]) -> None:
        self._codebase, self._entries = codebase, entries
        self._homes = codebase.shared(Homes)

    @cached_property
    def programs(self) -> list[Entry]:
        """Every entry point that runs, the map's own first."""
        ranked = [entry for entry in self._entries if entry.kind != "api"]
        others = self._codebase.shared(find_programs)
        return [*ranked, *sorted(others, key=lambda e: (not e.is_declared, -len(e.handlers)))]

    def entry_in(self, home: str, deployment: Deployment | None, works: bool) -> Entry | None:
        """The one that the deployment starts, or else the likeliest in its folder."""
        typed, files = self._command_of(home, deployment)
        inside = [each for each in self.programs if is_within(each.symbol.file, home)]
        has_server = any(map(has_routes, inside))

        def fit(entry: Entry) -> tuple[bool, ...]:
            """The signs that it is the one, the strongest first."""
            file = entry.symbol.file
            package = self._homes.package_of(file)
            serves = self._homes.serves(package)
            handled = {entry.kind, *(handler.kind for handler in entry.handlers)}
            parts = re.split(r"[/.]", file[len(home) :]) if entry.kind != "commands" else ()
            is_namesake = deployment is not None and deployment.name in parts
            return (
                works and "worker" in handled and "routes" not in handled,
                works or entry.kind != "worker",
                # An image of the whole repository serves its pages, and does not run them.
                not self._homes.is_page(package) or serves or package == home,
                works or basename(file) not in _CONSOLES,
                _is_typed(entry, typed),
                entry.start is not None and entry.start.file in files,
                "/tools/" not in file,
                is_namesake and (works or serves or not has_server),
                serves,
                package == home,
                entry.kind != "routes",
                "routes" in handled or entry.is_declared,
            )

        if not works:
            return max(inside, key=fit, default=None)
        commands = (h for each in inside for h in each.handlers if h.kind == "commands")
        if job := next((each for each in commands if each.name.rpartition(" ")[2] in typed), None):
            return job
        # A worker starts neither at one of its jobs nor at another program of the same code.
        possible = [
            each
            for each in inside
            if each.basis != "peer" and (each.kind != "worker" or each.handlers)
            if not (typed and has_server) or _may_start_worker(each, typed)
        ]
        return max(possible, key=fit, default=None)

    def main_of(self, server: Entry) -> Entry:
        """A route that stands for an unknown server gives way to its package's `main`."""
        package_of = self._homes.package_of
        mains = filter(_is_main, self._entries) if server.basis == "peer" else ()
        package = package_of(server.symbol.file)
        return next((each for each in mains if package_of(each.symbol.file) == package), server)

    def _command_of(self, home: str, deployment: Deployment | None) -> tuple[set[str], set[str]]:
        """The names that are typed, and the files that say so. By default, they are the image's."""
        stating = [deployment] if deployment else []
        if not (deployment and deployment.command):
            images = (d for d in self._codebase.graph.deployments if d.kind == "dockerfile")
            stating += [each for each in images if dirname(each.file) == home][:1]
        files = {file for each in stating for file in (each.file, each.dockerfile)}
        return {basename(word) for each in stating for word in each.command}, files


def has_routes(entry: Entry | None) -> bool:
    return entry is not None and any(each.kind == "routes" for each in entry.handlers)


def has_jobs(entry: Entry) -> bool:
    return any(each.kind == "worker" for each in (entry, *entry.handlers))


def _may_start_worker(entry: Entry, typed: Set[str]) -> bool:
    is_own_program = _is_main(entry) and _JOB_RUNNERS.isdisjoint(typed)
    return _is_typed(entry, typed) or has_jobs(entry) or is_own_program


def _is_typed(entry: Entry, typed: Set[str]) -> bool:
    return entry.name in typed or basename(entry.symbol.file) in typed


def _is_main(entry: Entry) -> bool:
    return entry.symbol.name.lower().endswith("main")
