"""Which services call which, and which outside systems each one talks to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cached_property
from posixpath import commonprefix

from msgspec.structs import replace

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.names import name_words, word_set
from cartographer.analysis.running.homes import Homes
from cartographer.analysis.running.needs import Needs, Sign
from cartographer.analysis.running.services import Program
from cartographer.records.deployment import Deployment
from cartographer.records.endpoints import Via
from cartographer.records.files import folders_above
from cartographer.records.operations import Service, ServiceCall, ServiceEntry

_TAKES_JOBS = word_set("worker workers job jobs celery celeryworker queue")
_SCHEDULES = word_set("beat scheduler cron clock")
_Calls = dict[tuple[str, Via | None], ServiceCall]


class Wiring:
    def __init__(self, codebase: Codebase, programs: Sequence[Program], needs: Needs) -> None:
        self._codebase, self._programs, self._needs = codebase, programs, needs
        self._homes = codebase.shared(Homes)
        self._by_folder = dict(grouped(programs, lambda program: program.folder))

    def services(self) -> tuple[Service, ...]:
        """In the order in which a request travels: clients, services, workers."""
        described = map(self._service, self._programs)
        return tuple(sorted(described, key=lambda s: (s.kind, -len(s.uses), s.name)))

    def _service(self, program: Program) -> Service:
        calls = dict(self._linked[program])
        for call in self._declared_calls(program):
            if all(service != call.service for service, _ in calls):
                calls[call.service, call.via] = call
        ordered = sorted(calls.values(), key=lambda call: (call.service, call.via or ""))
        symbol = program.entry.symbol if program.entry else None
        evidence = next(iter(program.deployments), symbol)
        return Service(
            program.name,
            program.folder,
            tuple(dict.fromkeys(call.service for call in ordered)),
            program.kind,
            evidence.file if evidence else "",
            evidence.line if evidence else 1,
            self._codebase.files[symbol.file].language if symbol else "",
            ServiceEntry(symbol.file, symbol.name, symbol.line) if symbol else None,
            tuple(ordered),
            tuple(sorted(self._needs_of(program))),
        )

    # From the graph

    @cached_property
    def _linked(self) -> Mapping[Program, _Calls]:
        codebase = self._codebase
        found: dict[Program, _Calls] = defaultdict(dict)
        for link in codebase.graph.links:
            source, target = (codebase.symbols[end].file for end in (link.caller, link.callee))
            is_own = source in codebase.subject or codebase.files[source].role == "generated"
            # An event stays within one process.
            if not is_own or target not in codebase.subject or link.via == "event":
                continue
            caller, callee = self._running(source), self._running(target, link.via == "queue")
            if not caller or not callee or caller is callee:
                continue
            # Only a socket reaches a client. Any other link ends in code that it shares.
            if callee.kind != "client" or link.via == "socket":
                key = callee.name, link.via
                call = found[caller].get(key) or ServiceCall(*key, source, link.line)
                found[caller][key] = replace(call, links=call.links + 1)
        return found

    def _running(self, file: str, is_job: bool = False) -> Program | None:
        """Of the programs that share a folder, a worker runs its jobs and a server the rest."""

        def fit(program: Program) -> tuple[bool, bool, int]:
            entry = program.entry.symbol.file if program.entry else ""
            words = set(name_words(program.name))
            is_named = is_job and bool(words & _TAKES_JOBS) and not words & _SCHEDULES
            return (program.kind == "worker") == is_job, is_named, len(commonprefix([entry, file]))

        return max(self._holding(file), key=fit, default=None)

    def _holding(self, file: str) -> Sequence[Program]:
        return next(filter(None, map(self._by_folder.get, folders_above(file))), ())

    # From manifests

    def _declared_calls(self, program: Program) -> Iterator[ServiceCall]:
        for deployment in program.deployments:
            for host, line, is_http in _hosts_named(deployment):
                other = self._by_host.get(host)
                # Waiting for a program that serves nothing, or for the same code, is no call.
                if other and other.folder != program.folder and other.kind == "service":
                    via: Via | None = "http" if is_http else None
                    via = "rpc" if other in self._serving_rpc else via
                    yield ServiceCall(other.name, via, deployment.file, line)

    @cached_property
    def _by_host(self) -> Mapping[str, Program]:
        return {
            host: program
            for program in self._programs
            for deployment in program.deployments
            for host in (deployment.name, *deployment.hostnames)
        }

    @cached_property
    def _serving_rpc(self) -> Set[Program | None]:
        endpoints = self._codebase.graph.endpoints
        return {self._running(e.file) for e in endpoints if (e.via, e.side) == ("rpc", "serves")}

    # Outside systems

    def _needs_of(self, program: Program) -> set[str]:
        hosts = {host for each in program.deployments for host, _, _ in _hosts_named(each)}
        kinds = {
            self._needs.kind_of(d) for d in self._codebase.graph.deployments if d.name in hosts
        }
        if program.kind != "client":
            packages = self._packages_used(program.folder)
            is_alone = len({each.folder for each in self._programs if each.kind != "client"}) == 1
            for kind, signs in self._needs.signs.items():
                own = (sign for sign in signs if sign.basis not in ("deployed", "offered"))
                if is_alone or any(self._is_part_of(program, sign, packages) for sign in own):
                    kinds.add(kind)
        return kinds & self._needs.signs.keys()

    def _is_part_of(self, program: Program, sign: Sign, packages: Set[str]) -> bool:
        holders, package = self._holding(sign.file), self._homes.package_of(sign.file)
        return program in holders or bool(not holders and package and package in packages)

    def _packages_used(self, folder: str) -> Set[str]:
        """The repository's packages that one depends on, directly or not."""
        seen, frontier = {folder}, {folder}
        while frontier := {u for each in frontier for u in self._package_uses[each]} - seen:
            seen |= frontier
        return seen

    @cached_property
    def _package_uses(self) -> Mapping[str, Set[str]]:
        package = {path: self._homes.package_of(path) for path in self._codebase.subject}
        uses: dict[str, set[str]] = defaultdict(set)
        for path, own in package.items():
            used = self._codebase.files_used_by[path]
            uses[own].update(package[other] for other in used if other in package)
        return defaultdict(set, {own: used - self._by_folder.keys() for own, used in uses.items()})


def _hosts_named(deployment: Deployment) -> Iterator[tuple[str, int, bool]]:
    """Each name that may be a host, with its line and whether it is in an HTTP address."""
    for variable in deployment.environment:
        if variable.host:
            yield variable.host, variable.line, str(variable.value).startswith("http")
    yield from ((name, deployment.line, False) for name in deployment.depends_on)
