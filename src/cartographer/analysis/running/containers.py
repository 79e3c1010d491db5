"""The commands that start what a system needs, or the whole of it."""

import shlex
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname
from typing import Literal

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.names import in_folder
from cartographer.analysis.running.homes import FOR_TESTS, Homes
from cartographer.analysis.running.needs import PLAIN_COMPOSE
from cartographer.analysis.running.services import Program
from cartographer.analysis.running.systems import kind_of_image, system
from cartographer.frameworks.patterns import matches
from cartographer.records.deployment import Deployment
from cartographer.records.layout import Command
from cartographer.records.operations import Need


def start_needs(codebase: Codebase, needs: Sequence[Need]) -> Iterator[Command]:
    """A program that runs on the host reaches only the containers that publish a port."""
    wanted = [need.kind for need in needs if not (need.optional or need.embedded)]
    containers = [
        each
        for each in codebase.graph.deployments
        if each.kind == "compose" and not each.optional and kind_of_image(each.image) in wanted
        if not FOR_TESTS.search(each.file)
    ]
    # Compose merges the override beside a plain file by itself.
    overridden = {
        (dirname(each.file), each.name)
        for each in codebase.graph.deployments
        if each.listens and ".override." in each.file
    }
    published = [c for c in containers if c.listens or (dirname(c.file), c.name) in overridden]
    files = grouped(published, lambda container: container.file).values()
    best = max(files, key=lambda group: (len(group), -len(group[0].file)), default=[])
    if best:
        yield _compose("needs", best[0], "-d", *(container.name for container in best))
    started = {kind_of_image(container.image) for container in best}
    for kind, (container, *_) in grouped(containers, lambda c: kind_of_image(c.image)).items():
        port = system(kind).port
        # A database, or whatever is given variables, would need them, and they may be secrets.
        is_plain = not (system(kind).database or container.environment or "$" in container.image)
        if kind not in started and port and is_plain:
            words = ["docker", "run", "-d", "-p", f"127.0.0.1:{port}:{port}", container.image]
            yield Command("needs", shlex.join(words), container.file, container.line)


def start_all(programs: Sequence[Program]) -> Iterator[Command]:
    """Only a file that builds from the source runs the code that the reader has."""
    built = [
        each
        for program in programs
        for each in program.deployments
        if each.kind == "compose" and each.folder is not None and not each.optional
        if ".override." not in each.file
    ]
    for first in sorted(built, key=lambda each: (each.file.count("/"), len(each.file)))[:1]:
        yield _compose("run", first, "--build")


def start_host(codebase: Codebase, programs: Sequence[Program]) -> Command | None:
    """An Aspire host starts every program, with the addresses that none of them can do without."""
    hosted = (each for program in programs for each in program.deployments if each.kind == "aspire")
    if (first := next(hosted, None)) is None:
        return None
    folder = codebase.shared(Homes).package_of(first.file)
    return Command("run", shlex.join(["dotnet", "run", "--project", folder or "."]), first.file)


def _compose(purpose: Literal["needs", "run"], deployment: Deployment, *arguments: str) -> Command:
    file, folder = deployment.file, dirname(deployment.file)
    is_plain = matches(basename(file), PLAIN_COMPOSE)
    command = shlex.join(
        ["docker", "compose", *(() if is_plain else ("-f", file)), "up", *arguments]
    )
    return Command(purpose, in_folder(folder if is_plain else "", command), file, deployment.line)
