"""The commands that get a newcomer going, in the order in which they are typed."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname
from typing import get_args

from cartographer.analysis.codebase import Codebase, grouped, is_within
from cartographer.analysis.entries import Entry
from cartographer.analysis.names import family_of, in_folder
from cartographer.analysis.running.containers import start_all, start_host, start_needs
from cartographer.analysis.running.services import Program, is_library
from cartographer.analysis.running.stated import Candidate, Source, Stated
from cartographer.analysis.running.systems import system
from cartographer.analysis.running.tools import (
    Meaning,
    Role,
    meaning_of,
    step_before,
    unwrapped,
)
from cartographer.manifests.settings_files import ENV_EXAMPLE
from cartographer.records.layout import Command, Package, Purpose
from cartographer.records.operations import Guide, Need

# More than these would be a list of every package's commands, not a way to get started.
_MOST_PARTS = 3
_LEAST_SHARE = 0.08
_MOST_SCRIPTS = 3
_MOST_FOLDERS = 8
_WITH_TEST_TOOLS = re.compile(r"dev|test|all")
_NEEDED_OPTIONS = {"--features", "-m", "-r", "-e"}
_ENVIRONMENTS = ("uv", "poetry", "pdm", "pipenv")


def choose_commands(
    codebase: Codebase,
    programs: Sequence[Program],
    needs: Sequence[Need],
    guides: Sequence[Guide],
    entries: Sequence[Entry],
) -> tuple[Command, ...]:
    parts = _main_parts(codebase)
    folders = list(dict.fromkeys(package.folder for part in parts for package in part))
    stated = list(Stated(codebase, folders[:_MOST_FOLDERS]).candidates(guides))
    # A library's README shows how to use it, which is not how to work on it.
    if not programs and is_library(entries):
        stated = [each for each in stated if each.meaning.role in ("install", "build", "test")]
    by_part = grouped(stated, lambda candidate: _part_of(candidate, parts))
    commands = list(start_needs(codebase, needs))
    for index, part in enumerate(parts):
        commands += _commands_of(part, by_part[index], programs)
    if programs and all(command.purpose != "configure" for command in commands):
        commands += _copy_example(codebase, [codebase.focus, *folders], needs)
    if all(command.purpose != "run" for command in commands):
        commands += _processes(programs)
    if codebase.graph.entities and all(command.purpose != "migrate" for command in commands):
        commands += list(_implied_migrations(commands))
    if any(command.purpose == "configure" for command in commands):
        commands += list(_implied_keys(commands))
    if host := start_host(codebase, programs):
        commands = [command for command in commands if command.purpose != "run"] + [host]
    elif all(each.meaning.role != "stack" for each in stated):
        commands += start_all(programs)
    distinct = {command.command: command for command in commands}
    return tuple(sorted(distinct.values(), key=lambda c: get_args(Purpose).index(c.purpose)))


def _main_parts(codebase: Codebase) -> list[list[Package]]:
    """The groups of packages that are installed together, each with its root first."""
    packages = [each for each in codebase.graph.packages if each.commands or each.manifest]
    by_family = grouped(packages, lambda package: family_of(package.language))
    lines: Counter[Package] = Counter()
    files = grouped(codebase.subject.values(), lambda f: (dirname(f.path), family_of(f.language)))
    for (folder, family), held in files.items():
        around = [each for each in by_family[family] if is_within(folder, each.folder)]
        innermost = max(around, key=lambda package: len(package.folder), default=None)
        # Code with no manifest still has the commands that its documents state.
        lines[innermost or Package("", codebase.focus, "", family)] += sum(f.lines for f in held)
    parts = grouped(
        (package for package, _ in lines.most_common()),
        lambda package: _root_of(package, by_family[family_of(package.language)]),
    )
    sizes = Counter({root: sum(lines[each] for each in members) for root, members in parts.items()})
    least = min(_LEAST_SHARE * sizes.total(), max(sizes.values(), default=0))
    return [[root, *parts[root]] for root, size in sizes.most_common(_MOST_PARTS) if size >= least]


def _root_of(package: Package, family: Sequence[Package]) -> Package:
    """The nearest package that is installed by itself, or else the outermost that is built."""
    around = [each for each in family if is_within(package.folder, each.folder)]
    around.sort(key=lambda each: len(each.folder))
    installed = [each for each in around if any(c.purpose == "install" for c in each.commands)]
    is_own_module = package.language == "go" or not around
    return package if is_own_module else (installed or around[:1])[-1]


def _part_of(candidate: Candidate, parts: Sequence[Sequence[Package]]) -> int | None:
    """The part that a command runs in, or else the largest beneath its folder."""
    language, folder = candidate.meaning.language, candidate.folder
    kin = [n for n, part in enumerate(parts) if language in ("", family_of(part[0].language))]
    at = [n for n in kin if any(package.folder == folder for package in parts[n])]
    return next(iter(at or [n for n in kin if is_within(parts[n][0].folder, folder)]), None)


def _commands_of(
    part: Sequence[Package], stated: Sequence[Candidate], programs: Sequence[Program]
) -> Iterator[Command]:
    # Of a workspace's members, only a service is run or has a README that speaks for the whole.
    leading = {part[0].folder, *(program.folder for program in programs)}
    lesser = {package.folder for package in part} - leading if programs else set()
    stated = [each for each in stated if dirname(each.file) not in lesser]
    part = sorted(part, key=lambda package: package.folder in lesser)
    guessed = grouped(_from_manifests(part), lambda candidate: candidate.meaning.role)
    usual_install = next(iter(guessed["install"]), None)
    offered = grouped(stated, lambda candidate: candidate.meaning.role)
    offered["install"] = [each for each in offered["install"] if _installs(each, usual_install)]
    chosen: dict[Role, Candidate] = {}
    for role in dict.fromkeys([*guessed, *offered]):
        fitting = [each for each in offered[role] if _uses_same_tool(each, usual_install)]
        if candidates := [*fitting, *guessed[role]]:
            chosen[role] = min(candidates, key=_preference)
    scripts = {unwrapped(each.text.split())[1]: each for each in reversed(offered["script"])}
    picked = [each for role, each in chosen.items() if role != "script"]
    if "run" not in chosen:
        in_readme = [each for each in scripts.values() if each.source is Source.README]
        picked += sorted(in_readme, key=lambda each: each.line)[:_MOST_SCRIPTS]
    for each in sorted(picked, key=lambda each: each.meaning.role in ("worker", "stack")):
        role = each.meaning.role
        text = in_folder(each.folder, _in_environment(each, chosen.get("install")))
        purpose = "run" if role in ("worker", "stack", "script") else role
        yield Command(purpose, text, each.file, each.line)


def _from_manifests(part: Sequence[Package]) -> Iterator[Candidate]:
    for package in part:
        for command in package.commands:
            meaning = meaning_of(command.command.split())
            # `make install` puts a program on the system, which is no step in working on it.
            if command.command.split()[:2] not in (["make", "install"], ["just", "install"]):
                is_task = meaning is not None and bool(meaning.task)
                source = Source.TASK if is_task else Source.MANIFEST
                own = Meaning(command.purpose, "")
                yield Candidate(
                    command.command, package.folder, own, source, command.file, command.line
                )


def _preference(candidate: Candidate) -> tuple[bool, Source, int, bool]:
    options = {word for word in candidate.text.split() if word.startswith("-")} - _NEEDED_OPTIONS
    # CI adds options for its own reports and machines, so a manifest's plain command says more.
    is_for_ci = bool(options) and candidate.source is Source.CI
    is_narrowed = bool(options) and candidate.source is not Source.MANIFEST
    return is_for_ci, candidate.source, candidate.meaning.rank, is_narrowed


def _installs(candidate: Candidate, usual: Candidate | None) -> bool:
    """Whether a stated command brings all that the manifest's does, such as the test tools."""
    if usual is None:
        return candidate.source is not Source.CI
    if candidate.meaning.task:
        return candidate.source <= Source.README
    own, expected = shlex.split(candidate.text), shlex.split(usual.text)
    if "pip" in expected:
        is_project = any(word.startswith(".") for word in own) or "-e" not in expected
        lists = [word for word in own if word.startswith(".[") or word.endswith(".txt")]
        has_tools = any(map(_WITH_TEST_TOOLS.search, lists))
        return is_project and (has_tools or set(expected) <= set(own))
    is_plain = len(expected) <= 2 and not any("group" in word or "extra" in word for word in own)
    return is_plain or any(word.startswith("--all") for word in own) or set(expected) <= set(own)


def _uses_same_tool(candidate: Candidate, install: Candidate | None) -> bool:
    """A guide may offer several package managers, and the lock file says which is in use."""
    program, managers = candidate.text.split()[0], ("npm", "pnpm", "yarn", "bun", *_ENVIRONMENTS)
    is_managed = program in managers or (candidate.meaning.role == "install" and "pip" in program)
    return install is None or not is_managed or program == install.text.split()[0]


def _in_environment(candidate: Candidate, install: Candidate | None) -> str:
    """A guide takes it for granted that the project's own tools are on the path."""
    words, manager = candidate.text.split(), install.text.split()[0] if install else ""
    is_bare = unwrapped(words) == words and candidate.meaning.role != "install"
    if manager in _ENVIRONMENTS and candidate.meaning.language == "python" and is_bare:
        return f"{manager} run {candidate.text}"
    if candidate.meaning.language == "javascript" and is_bare and not candidate.meaning.task:
        return f"npx {candidate.text}"
    return candidate.text


def _implied_migrations(commands: Sequence[Command]) -> Iterator[Command]:
    for each in commands:
        if migration := step_before(each.command, "migrations"):
            yield Command("migrate", migration, each.file, each.line)


def _implied_keys(commands: Sequence[Command]) -> Iterator[Command]:
    """A fresh copy of the example has no secret key. Making one takes the installed framework."""
    for each in commands:
        if generator := step_before(each.command, "keys"):
            yield Command("install", generator, each.file, each.line)


def _processes(programs: Sequence[Program]) -> Iterator[Command]:
    """A Procfile's commands run in the repository as it is, unlike those of an image."""
    for each in (deployment for program in programs for deployment in program.deployments):
        if each.kind == "procfile" and each.command and "$" not in "".join(each.command):
            command = in_folder(each.folder or "", shlex.join(each.command))
            yield Command("run", command, each.file, each.line)


def _copy_example(
    codebase: Codebase, folders: Sequence[str], needs: Sequence[Need]
) -> Iterator[Command]:
    for_rivals = {need.file for need in needs if need.optional and system(need.kind).database}
    files = {use.file for use in codebase.graph.settings if use.origin == "example"}
    examples = [f for f in files if dirname(f) in folders and ENV_EXAMPLE.fullmatch(basename(f))]
    for folder, paths in sorted(grouped(examples, dirname).items())[:_MOST_PARTS]:
        path = min(paths, key=lambda each: (each in for_rivals, len(each), each))
        # `app.env.example` stands for `app.env`, and `env.sample` or `example.env` for `.env`.
        stem, found, _ = basename(path).partition(".env.")
        copy = shlex.join(["cp", basename(path), f"{stem}.env" if found else ".env"])
        yield Command("configure", in_folder(folder, copy), path)
