"""What the project is: its name, size, languages and packages."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Sequence

from cartographer.analysis.codebase import Codebase, grouped, is_within
from cartographer.analysis.documents import Introduction, plain_sentence, read_introduction
from cartographer.analysis.excerpts import file_summary
from cartographer.analysis.names import in_folder
from cartographer.records.files import File, folders_above
from cartographer.records.layout import Command, Package
from cartographer.records.map import LanguageShare, Member, Project

_SHORTEST_NAME = 3
# These name a kind of project or a place for code, so the README's title says more.
_VAGUE_NAMES = frozenset(
    {
        *("api", "app", "cli", "client", "core", "main", "sdk", "server", "web", "project"),
        *("monorepo", "parent", "root", "workspace", "lib", "src", "source", "include"),
        *("apps", "crates", "internal", "modules", "packages", "pkg"),
        "laravel/laravel",
    }
)


def describe_project(
    codebase: Codebase, remote_name: str, commands: tuple[Command, ...]
) -> Project:
    focus = codebase.focus
    own = list(codebase.subject.values())
    unsupported = [
        file
        for file in codebase.graph.unsupported
        if file.role == "source" and is_within(file.path, focus)
    ]
    tests = [file for file in codebase.graph.files if file.role == "test"]
    packages = codebase.shared(_packages_by_size)
    return Project(
        name=name_of_project(codebase, remote_name),
        description=_description(codebase),
        files=len(own),
        lines=sum(file.lines for file in own),
        test_files=sum(is_within(file.path, focus) for file in tests),
        languages=(*_shares(own, supported=True), *_shares(unsupported, supported=False)),
        commands=commands,
        packages=_members(codebase, [p for p in packages if is_within(p.folder, focus)]),
        focus=focus,
    )


def _packages_by_size(codebase: Codebase) -> list[Package]:
    """The packages that hold any of the map's subject, the one with the most of it first."""
    lines: Counter[tuple[str, str]] = Counter()
    for file in codebase.subject.values():
        for folder in folders_above(file.path):
            lines[folder, file.language] += file.lines + 1
    holding = {folder for folder, _ in lines}
    packages = [package for package in codebase.graph.packages if package.folder in holding]
    return sorted(packages, key=lambda p: (-lines[p.folder, p.language], p.folder, p.name))


def name_of_project(codebase: Codebase, remote_name: str = "") -> str:
    """What its manifest, README or remote calls a project, or else its program or folder."""
    main = _main_package(codebase)
    declared = main.name if main else ""
    if main and main.folder == codebase.focus and declared.lower() not in _VAGUE_NAMES:
        return declared
    # The remote names the whole repository, and not a folder of it.
    remote = "" if codebase.focus else remote_name
    title = codebase.shared(_introduction).name
    # A manifest below the top names only one part.
    whole = declared.removesuffix("-frontend").removesuffix("-backend")
    return title or remote or whole or _implied_name(codebase)


def introduce(codebase: Codebase) -> Introduction:
    """What the project says of itself, in its manifest or its README."""
    opening = codebase.shared(_introduction).opening
    return Introduction(name_of_project(codebase), _description(codebase), opening)


def _introduction(codebase: Codebase) -> Introduction:
    return read_introduction(codebase, codebase.focus)


def _implied_name(codebase: Codebase) -> str:
    commands = [
        start.name
        for start in codebase.graph.starts
        if (start.kind, start.origin) == ("program", "manifest")
        and codebase.is_subject(codebase.symbols[start.symbol])
    ]
    # Commands often add to the project's name, as `luac` does to `lua`.
    shared = posixpath.commonprefix(commands).rstrip("-_")
    if codebase.focus or len(shared) >= _SHORTEST_NAME:
        return posixpath.basename(codebase.focus) or shared
    folders = Counter(path.partition("/")[0] for path in codebase.subject if "/" in path)
    most = (folder for folder, files in folders.items() if 2 * files > len(codebase.subject))
    return next((folder for folder in most if folder.lower() not in _VAGUE_NAMES), "")


def _description(codebase: Codebase) -> str:
    main = _main_package(codebase)
    declared = plain_sentence(main.description) if main else ""
    opening = codebase.shared(_introduction).description
    exporters = [start.file for start in codebase.graph.starts if start.origin == "export"]
    if main and not opening and exporters and exporters[0] in codebase.subject:
        opening = file_summary(codebase, exporters[0])
    if main and main.folder == codebase.focus:
        return declared or opening
    return opening or declared


def _main_package(codebase: Codebase) -> Package | None:
    """The package at the root, or else the only one, wherever it lies."""
    packages = codebase.shared(_packages_by_size)
    named = [package for package in packages if package.name and package.manifest]
    at_root = (package for package in named if package.folder == codebase.focus)
    return next(at_root, named[0] if len(named) == 1 else None)


def _shares(files: Iterable[File], *, supported: bool) -> list[LanguageShare]:
    shares = [
        LanguageShare(language, len(group), sum(file.lines for file in group), supported)
        for language, group in grouped(files, lambda file: file.language).items()
    ]
    return sorted(shares, key=lambda share: (-share.lines, share.name))


def manifest_test_command(codebase: Codebase) -> str:
    """The command that runs the largest package's tests, by its manifests alone."""
    commands = (
        in_folder(package.folder, command.command)
        for package in codebase.shared(_packages_by_size)
        for command in package.commands
        if command.purpose == "test"
    )
    return next(commands, "")


def _members(codebase: Codebase, packages: Sequence[Package]) -> tuple[Member, ...]:
    """The packages of a repository that holds several, and which of the others each one uses."""
    # The last of a folder's packages wins here, so the largest goes last.
    declared = {
        package.folder: package
        for package in (*codebase.graph.packages, *reversed(packages))
        if package.manifest and package.name
    }
    owners = {
        path: next((folder for folder in folders_above(path) if folder in declared), None)
        for path in codebase.files
    }
    contents = grouped(codebase.subject, owners.__getitem__)
    members = []
    for package in packages:
        if declared.get(package.folder) is package and package.folder in contents:
            files = contents[package.folder]
            used = {owners[other] for path in files for other in codebase.files_used_by[path]}
            names = {declared[f].name for f in used if f is not None and f != package.folder}
            uses = tuple(sorted(names))
            description = plain_sentence(package.description)
            members.append(Member(package.name, package.folder, description, uses))
    is_one_of_several = len(members) > 1 or any(member.uses for member in members)
    return tuple(members) if is_one_of_several else ()
