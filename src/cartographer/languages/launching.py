"""The entry points that deployment files start, in any language."""

import shlex
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from posixpath import basename

from msgspec.structs import replace

from cartographer.languages import Conventions
from cartographer.languages.manifests import nearest_folder
from cartographer.manifests.reader import join
from cartographer.records.deployment import Deployment
from cartographer.records.files import File, folders_above
from cartographer.records.layout import Launcher, Layout, Package

# These options of interpreters take the next word, which is then not the program.
_TAKES_A_VALUE = frozenset(
    {"-c", "--config", "-r", "--require", "--import", "--loader", "-e", "-w"}
)
_SUBCOMMANDS = frozenset({"run", "start", "watch"})


def add_deployed_launchers(
    layout: Layout, files: Sequence[File], deployments: Sequence[Deployment]
) -> None:
    """Give a language's packages a launcher for each of its programs that is deployed."""
    languages = {file.path: file.language for file in files}
    packages = list(layout.packages)
    for deployment in deployments:
        launcher = next(_launchers(layout, languages, deployment), None)
        if launcher is None:
            continue
        positions = {package.folder: position for position, package in enumerate(packages)}
        if (folder := nearest_folder(launcher.module, positions)) is None:
            folder, positions[""] = "", len(packages)
            packages.append(Package("", "", "", languages.get(launcher.module, files[0].language)))
        package = packages[positions[folder]]
        packages[positions[folder]] = replace(
            package,
            launchers=(*package.launchers, replace(launcher, manifest=deployment.file)),
            # Code that is run, and never packaged, has no users who import it.
            public_modules=package.public_modules if package.manifest else (),
        )
    layout.packages = packages


def script_run_by(command: Sequence[str]) -> tuple[str, str]:
    """An interpreter with any subcommand, such as `deno run`, and the script that it is given."""
    runner = basename(command[0])
    for before, word in pairwise(command):
        if word in _SUBCOMMANDS:
            runner += f" {word}"
        elif not word.startswith("-") and before not in _TAKES_A_VALUE:
            return runner, word
    return runner, ""


def paths_meant_by(word: str, folder: str) -> list[str]:
    """Where a path in a command may lie. An absolute one opens with the container's own folders."""
    steps = word.split("/")
    starts = range(1, len(steps)) if word.startswith("/") else [0]
    return [join(folder, *steps[start:]) for start in starts]


def _launchers(layout: Layout, paths: Container[str], deployment: Deployment) -> Iterator[Launcher]:
    if not deployment.command:
        return
    for folder in deployment.working_folders:
        yield from layout.launched_by(deployment.command, folder)
        yield from _scripts(paths, deployment.command, folder)
    if deployment.folder is not None:
        yield from _compiled(layout, deployment.command[0], deployment.folder)


def _scripts(paths: Container[str], command: Sequence[str], folder: str) -> Iterator[Launcher]:
    """A source file that is executed, or given to an interpreter. Options stay out of its name."""
    runs = [("", command[0])]
    for position, program in enumerate(map(basename, command)):
        if Conventions().language_run_by(program):
            runs.append(script_run_by(command[position:]))
    for interpreter, word in runs:
        for path in filter(paths.__contains__, paths_meant_by(word, folder)):
            yield Launcher("program", f"{interpreter} {shlex.quote(path)}".lstrip(), path)


def _compiled(layout: Layout, program: str, folder: str) -> list[Launcher]:
    """The program of a build folder that bears a binary's name, or else its only one."""
    built = [
        launcher
        for package in layout.packages
        for launcher in package.launchers
        if launcher.attribute.startswith("main") and folder in folders_above(launcher.module)
    ]
    named = [launcher for launcher in built if launcher.name == basename(program)]
    # A binary that an image builds is run by its path, and the system's own by their names.
    is_own_binary = "/" in program and "." not in basename(program) and "/bin/" not in program
    return named or (built if len(built) == 1 and is_own_binary else [])
