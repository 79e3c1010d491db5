"""The programs that a repository deploys, each with its entry point and its kind."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from posixpath import basename

from cartographer.analysis.codebase import Codebase, grouped, is_within
from cartographer.analysis.entries import Entry
from cartographer.analysis.names import family_of, name_words, word_set
from cartographer.analysis.overview import name_of_project
from cartographer.analysis.running.homes import FOR_TESTS, Homes
from cartographer.analysis.running.starts import Starts, has_jobs, has_routes
from cartographer.records.deployment import Deployment
from cartographer.records.operations import ServiceKind

# The earlier kinds of file name their programs more deliberately.
_MANIFESTS = ("aspire", "compose", "kubernetes", "procfile", "supervisor", "dockerfile")
_WORKING = word_set(
    "worker workers celery celeryworker celerybeat beat scheduler consumer processor cron clock "
    "jobs queue sidekiq resque horizon rqworker huey dramatiq"
)
# These run once, help in development, or are someone else's program in the project's image.
_NO_SERVICE = word_set(
    "test tests ci lint playwright cypress migrate migration migrations prestart init setup "
    "seed builder docs storybook devcontainer shell nginx caddy crond sshd openssh syslogd flower "
    "watch css assets js vite webpack tailwind landing"
)
# Their tasks run only in a process of their own.
_JOB_FRAMEWORKS = word_set("celery rq dramatiq huey sidekiq resque")
_SERVED = ("http", "rpc", "socket")


@dataclass(eq=False)
class Program:
    """A service, while it is put together."""

    name: str
    folder: str
    kind: ServiceKind
    entry: Entry | None
    deployments: list[Deployment] = field(default_factory=list)


def find_services(codebase: Codebase, entries: Sequence[Entry]) -> list[Program]:
    return _Finder(codebase, entries).run()


def is_library(entries: Sequence[Entry]) -> bool:
    return bool(entries) and entries[0].kind == "api"


class _Finder:
    def __init__(self, codebase: Codebase, entries: Sequence[Entry]) -> None:
        self._codebase, self._entries = codebase, entries
        self._homes = codebase.shared(Homes)
        self._starts = Starts(codebase, entries)
        self._found: list[Program] = []

    def run(self) -> list[Program]:
        deployments = sorted(self._codebase.graph.deployments, key=_precedence)
        asides = _NO_SERVICE - word_set(self._codebase.shared(name_of_project))
        for deployment in deployments:
            is_aside = not asides.isdisjoint(name_words(deployment.name))
            is_aside |= bool(FOR_TESTS.search(f"{deployment.file} {deployment.name}"))
            if not is_aside and (home := self._homes.of(deployment)) is not None:
                self._deploy(deployment, home)
        if self._homes.endpoints and (self._found or not is_library(self._entries)):
            self._found += self._undeployed_servers()
            self._found += self._undeployed_clients()
            self._found += list(self._implied_workers())
        names = Counter(program.name for program in self._found)
        for program in self._found:
            if names[program.name] > 1 and program.folder:
                program.name = f"{program.name} ({program.folder})"
        return self._found

    def _deploy(self, deployment: Deployment, home: str) -> None:
        words = name_words(" ".join([deployment.name, *deployment.command[:6]]))
        works = not _WORKING.isdisjoint(words) and not self._is_web_command(deployment)
        entry = self._starts.entry_in(home, deployment, works)
        package = self._homes.package_of(entry.symbol.file) if entry else home
        folder = package if is_within(package, home) else home
        kind = "worker" if works else self._kind(folder, deployment.listens, entry)
        if same := self._same_as(deployment, folder, kind, entry):
            same.deployments.append(deployment)
        elif self._is_service(deployment, home, kind):
            name = deployment.name if deployment.kind != "dockerfile" else self._name(folder)
            if entry or self._homes.serves(folder) or kind == "client":
                kind = kind or (
                    "service" if not folder or self._is_awaited(deployment) else "worker"
                )
                self._found.append(Program(name, folder, kind, entry, [deployment]))

    def _is_awaited(self, deployment: Deployment) -> bool:
        return any(deployment.name in each.depends_on for each in self._codebase.graph.deployments)

    def _is_service(self, deployment: Deployment, home: str, kind: ServiceKind | None) -> bool:
        """A Dockerfile may only package a tool, and so may the project's published image."""
        if deployment.kind == "dockerfile":
            return kind in ("service", "worker") or self._homes.is_page(home)
        return bool(kind or home or deployment.folder is not None)

    def _is_web_command(self, deployment: Deployment) -> bool:
        """A web server's `--workers` are no background jobs."""
        is_named = not _WORKING.isdisjoint(name_words(deployment.name))
        return not is_named and any(word.startswith("--worker") for word in deployment.command)

    def _same_as(
        self, deployment: Deployment, folder: str, kind: ServiceKind | None, entry: Entry | None
    ) -> Program | None:
        """Several files may deploy one program, but one file deploys each only once."""
        here = [program for program in self._found if program.folder == folder]
        if named := [program for program in self._found if program.name == deployment.name]:
            return named[0] if named[0] in here or deployment.folder is None else None
        alike = [program for program in here if program.kind == kind or not kind]
        if kind == "service" and (same := [each for each in alike if each.entry == entry]):
            return same[0]
        if deployment.kind == "dockerfile":
            return next((each for each in (*alike, *here) if each.entry == entry), None) or next(
                iter(alike), None
            )
        others = (
            program
            for program in alike
            if program.deployments[0].file != deployment.file
            and (kind != "worker" or deployment.kind != program.deployments[0].kind)
        )
        return next(others, None)

    def _kind(self, folder: str, listens: bool, entry: Entry | None) -> ServiceKind | None:
        language = self._codebase.files[entry.symbol.file].language if entry else "javascript"
        is_page = self._homes.is_page(folder) and family_of(language) == "javascript"
        if self._homes.serves(folder) or ((has_routes(entry) or listens) and not is_page):
            return "service"
        if folder and self._homes.endpoints[folder, "serves", "queue"]:
            return "worker"
        return (
            "client"
            if is_page or (folder and self._homes.endpoints[folder, "uses", "http"])
            else None
        )

    def _undeployed_servers(self) -> list[Program]:
        """A package that has routes and starts by itself is a service, whatever deploys it."""
        # A worker's own package may answer health checks, which makes it no second service.
        taken = {
            p.folder
            for p in self._found
            if p.kind == "service" or (p.kind == "worker" and p.folder)
        }
        starting = [
            e for e in self._starts.programs if has_routes(e) and (e.kind != "routes" or not taken)
        ]
        by_package = grouped(starting, lambda entry: self._homes.package_of(entry.symbol.file))
        return [
            Program(self._name(folder), folder, "service", self._starts.main_of(entries[0]))
            for folder, entries in by_package.items()
            if not any(is_within(folder, each) and each for each in taken) and folder not in taken
            if basename(folder) not in _NO_SERVICE
            if entries[0] in self._entries and all(p.entry != entries[0] for p in self._found)
        ]

    def _undeployed_clients(self) -> list[Program]:
        codebase, package_of = self._codebase, self._homes.package_of
        ends = (
            (package_of(caller), package_of(codebase.symbols[link.callee].file))
            for link in codebase.graph.links
            if link.via in _SERVED
            and (caller := codebase.symbols[link.caller].file) in codebase.subject
        )
        calling = {own for own, other in ends if own != other}
        pages = {
            each.folder for each in codebase.graph.packages if self._homes.is_page(each.folder)
        }
        folders = sorted((calling | pages) - {program.folder for program in self._found})
        started = ((folder, self._starts.entry_in(folder, None, works=False)) for folder in folders)
        return [
            Program(self._name(folder), folder, "client", entry)
            for folder, entry in started
            if self._found and entry and package_of(entry.symbol.file) == folder
            if entry.kind != "worker"  # A library of the server may hold its jobs.
            if entry.basis != "peer" or not self._homes.endpoints[folder, "serves", "rpc"]
        ]

    def _implied_workers(self) -> Iterator[Program]:
        if any(program.kind == "worker" for program in self._found):
            return
        for start in self._codebase.graph.starts:
            if start.kind == "worker" and start.detail.lower() in _JOB_FRAMEWORKS:
                for program in self._found:
                    if program.kind == "service" and is_within(start.file, program.folder):
                        entry = self._starts.entry_in(program.folder, None, works=True)
                        entry = entry if entry and has_jobs(entry) else None
                        yield Program(f"{start.detail} worker", program.folder, "worker", entry)
                        return

    def _name(self, folder: str) -> str:
        """A folder such as `src` goes by the name of the one around it."""
        name = basename(folder.removesuffix("/src")) if folder != "src" else ""
        return name or basename(self._codebase.shared(name_of_project)) or "app"


def _precedence(deployment: Deployment) -> tuple[int, bool, int, int, str]:
    """The plain file at the top comes before its variants."""
    file = deployment.file
    return _MANIFESTS.index(deployment.kind), deployment.optional, file.count("/"), len(file), file
