"""What the project is: its name, size, languages, commands and packages."""

import shlex
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from cartographer.analysis.codebase import Codebase, folders_above, grouped, is_within
from cartographer.analysis.documents import description_of, plain_sentence, read_readme, title_of
from cartographer.analysis.excerpts import file_summary
from cartographer.records.files import File
from cartographer.records.layout import Command, Package
from cartographer.records.map import LanguageShare, Member, Project
from cartographer.redaction import redact

# More than these would be a list of every package's commands, not a way to get started.
_MOST_COMMANDS = 8
_PURPOSES = ("install", "build", "test", "run")


def describe_project(codebase: Codebase) -> Project:
    focus = codebase.focus
    own = list(codebase.subject.values())
    unsupported = [
        file
        for file in codebase.graph.unsupported
        if file.role == "source" and is_within(file.path, focus)
    ]
    tests = [file for file in codebase.graph.files if file.role == "test"]
    packages = packages_by_size(codebase)
    name, description = _identity(codebase, packages)
    return Project(
        name=name,
        description=description,
        files=len(own),
        lines=sum(file.lines for file in own),
        test_files=sum(is_within(file.path, focus) for file in tests),
        languages=(*_shares(own, supported=True), *_shares(unsupported, supported=False)),
        commands=_commands(packages),
        packages=_members(codebase, [p for p in packages if is_within(p.folder, focus)]),
        focus=focus,
    )


def packages_by_size(codebase: Codebase) -> list[Package]:
    """The packages that hold any of the map's subject, the one with the most of it first."""
    lines: Counter[tuple[str, str]] = Counter()
    for file in codebase.subject.values():
        for folder in folders_above(file.path):
            lines[folder, file.language] += file.lines + 1
    holding = {folder for folder, _ in lines}
    packages = [package for package in codebase.graph.packages if package.folder in holding]
    return sorted(packages, key=lambda p: (-lines[p.folder, p.language], p.folder, p.name))


def _identity(codebase: Codebase, packages: Sequence[Package]) -> tuple[str, str]:
    named = [package for package in packages if package.name and package.manifest]
    at_root = [package for package in named if package.folder == codebase.focus]
    # A lone package speaks for the repository wherever it lies. One of several does not.
    speakers = at_root or (named if len(named) == 1 else [])
    name = speakers[0].name if speakers else ""
    description = speakers[0].description if speakers else ""
    readme = read_readme(codebase.tree, codebase.focus)
    title, opening = title_of(readme), description_of(readme)
    exporters = [start.file for start in codebase.graph.starts if start.origin == "export"]
    if speakers and not opening and exporters and exporters[0] in codebase.subject:
        opening = file_summary(codebase, exporters[0])
    if at_root:
        return redact(name), plain_sentence(description) or opening
    return title or redact(name), opening or plain_sentence(description)


def _shares(files: Iterable[File], *, supported: bool) -> list[LanguageShare]:
    shares = [
        LanguageShare(language, len(group), sum(file.lines for file in group), supported)
        for language, group in grouped(files, lambda file: file.language).items()
    ]
    return sorted(shares, key=lambda share: (-share.lines, share.name))


def _commands(packages: Sequence[Package]) -> tuple[Command, ...]:
    distinct: dict[str, Command] = {}
    for package in packages:
        for command in package.commands:
            # A package's commands run in its folder, and the reader stands at the root.
            prefix = f"cd {shlex.quote(package.folder)} && " if package.folder else ""
            text = redact(prefix + command.command)
            distinct.setdefault(text, replace(command, command=text))
    chosen = list(distinct.values())[:_MOST_COMMANDS]
    return tuple(sorted(chosen, key=lambda command: _PURPOSES.index(command.purpose)))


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
            uses = tuple(map(redact, sorted(names)))
            description = plain_sentence(package.description)
            members.append(Member(redact(package.name), package.folder, description, uses))
    is_one_of_several = len(members) > 1 or any(member.uses for member in members)
    return tuple(members) if is_one_of_several else ()
