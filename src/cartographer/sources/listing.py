"""Which files a folder holds.

There is one walk, with git or without it. Git says which files are tracked: those count even if an
ignore rule matches them, which also spares a checkout nearly all of the pattern matching. And it
names the files that a sparse checkout omits.
"""

import os
import re
import stat
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from cartographer.records.files import Cause, Problem
from cartographer.records.settings import Settings
from cartographer.sources import git
from cartographer.sources.content import Encodings, read_bytes, text_of
from cartographer.sources.names import as_listed, as_text, on_disk
from cartographer.sources.patterns import Patterns, normalise_patterns

_NEVER_LISTED = frozenset({".git", ".hg", ".svn", ".jj", "__pycache__"})
# These hold secrets under any name at all, which redaction could not recognise.
_SECRET_STORES = re.compile(r"\.env(\.(?!example|sample|template|dist)[\w.-]+)?|\.envrc|\.netrc")

# Only package managers make folders with these names.
_INSTALL_FOLDERS = frozenset(
    [
        "node_modules",
        "bower_components",
        "jspm_packages",
        "site-packages",
        "dist-packages",
        "__pypackages__",
        ".eggs",
        ".tox",
        ".nox",
        ".yarn",
        ".pnpm-store",
    ]
)
# A folder with one of these entries is an environment or a package store, whatever its name.
_INSTALL_MARKERS = frozenset({"pyvenv.cfg", "conda-meta", "Manifest.lock"})

_CATCH_ALL = "/*"

_SUBMODULE_MODE = 0o160000

_SUBMODULE_PATH = re.compile(r'^[ \t]*path[ \t]*=[ \t]*"?([^"\n]*[^"\s/])', re.MULTILINE)


class Listing(NamedTuple):
    paths: Sequence[str]
    problems: Sequence[Problem]
    folders: Sequence[str] = ()  # Every folder that was entered, with a closing slash.


def list_files(root: Path, settings: Settings, encodings: Encodings) -> Listing:
    listing = _Walk(root, settings, encodings).run()
    # An ignore file that hides all beside it, even the README, relies on git to keep what is
    # tracked. In an archive, such as a Debian source package, it would hide the whole project.
    is_archive = not os.path.lexists(root / ".git")
    if is_archive and all("/" in path for path in listing.paths):
        rules = text_of(read_bytes(root, ".gitignore"), encodings).split("\n")
        if _CATCH_ALL in rules and any(root.glob("README*")):
            kept = Patterns([rule for rule in rules if rule != _CATCH_ALL])
            return _Walk(root, settings, encodings, kept).run()
    return listing


def list_commit(root: Path, settings: Settings, modes: Mapping[str, str]) -> Listing:
    """What `list_files` gives for a clean checkout of a commit. `modes` has git's, by path."""
    return _CommitWalk(root, settings, modes).run()


class _Entry(Protocol):
    def is_dir(self, *, follow_symlinks: bool) -> bool: ...
    def is_file(self, *, follow_symlinks: bool) -> bool: ...
    def is_symlink(self) -> bool: ...


class _CommittedEntry(NamedTuple):
    mode: int

    def is_dir(self, *, follow_symlinks: bool) -> bool:
        return stat.S_ISDIR(self.mode) or self.mode == _SUBMODULE_MODE

    def is_file(self, *, follow_symlinks: bool) -> bool:
        return stat.S_ISREG(self.mode)

    def is_symlink(self) -> bool:
        return stat.S_ISLNK(self.mode)


class _IgnoreFile(NamedTuple):
    patterns: Patterns
    folder: str = ""  # Where it lies, if that is beneath the root.
    path_to_root: str = ""  # The path from it to the root, if it lies above.


class _Folder(NamedTuple):
    prefix: str  # Empty for the root, and otherwise ending in a slash.
    rules: tuple[_IgnoreFile, ...]  # The nearest comes first.
    # Set if the folder was entered for its tracked files, without asking whether it is ignored.
    parent: "_Folder | None" = None
    skipped: bool = False  # Only what `include` names is listed beneath it.


class _Walk:
    def __init__(
        self,
        root: Path,
        settings: Settings,
        encodings: Encodings,
        top_rules: Patterns | None = None,
    ) -> None:
        self.paths: list[str] = []
        self.problems: list[Problem] = []
        self._root = root
        self._encodings = encodings
        self._top_rules = top_rules
        self._is_checkout = os.path.lexists(root / ".git")
        tracked = git.tracked_files(root)
        self._tracked = _with_folders(list(tracked))
        self._sparse = [path for path, is_omitted in tracked.items() if is_omitted]
        self._submodules: set[str] = set()
        include = normalise_patterns(settings.include)
        self._include = Patterns(include) if settings.include else None
        self._exclude = Patterns(normalise_patterns(settings.exclude)) if settings.exclude else None
        self._parents_of_included = _with_folders([line.strip("/") for line in include])

    def run(self) -> Listing:
        pending = [_Folder("", _rules_above(self._root, self._encodings))]
        entered = []
        while pending:
            entered.append(pending[-1].prefix)
            pending += self._visit(pending.pop())
        for path in self._sparse:
            is_excluded = self._exclude and self._exclude.covers(path)
            if not is_excluded and not os.path.lexists(on_disk(self._root, path)):
                self._report(path, "not checked out")
        return Listing(sorted(self.paths), sorted(self.problems), sorted(entered))

    def _visit(self, folder: _Folder) -> list[_Folder]:
        """Take in a folder's files, and return the folders to visit next."""
        path = folder.prefix[:-1]
        try:
            entries = self._entries(path)
        except OSError:
            self._report(path or ".", "unreadable")
            return []
        if ".gitignore" in entries:
            patterns = None if path else self._top_rules
            patterns = patterns or _ignore_patterns(self._root, folder.prefix, self._encodings)
            folder = folder._replace(rules=(_IgnoreFile(patterns, folder.prefix), *folder.rules))
        if path and (cause := self._why_skipped(path, entries)) and not self._included(path, True):
            # Environments often ignore their own content, and then must not change the map.
            if not entries or any(
                self._is_in_repository(folder, *named) for named in entries.items()
            ):
                self._report(path, cause)
            if path not in self._parents_of_included:
                return []
            folder = folder._replace(skipped=True)
        if ".gitmodules" in entries:
            content = read_bytes(self._root, f"{folder.prefix}.gitmodules")
            declared = _SUBMODULE_PATH.findall(text_of(content, self._encodings))
            self._submodules.update(folder.prefix + name for name in declared)
        children = [self._take(folder, name, entry) for name, entry in entries.items()]
        return [child for child in children if child]

    def _entries(self, folder: str) -> Mapping[str, _Entry]:
        with os.scandir(on_disk(self._root, folder)) as scan:
            return {as_listed(entry.name): entry for entry in scan}

    def _take(self, folder: _Folder, name: str, entry: _Entry) -> _Folder | None:
        if name in _NEVER_LISTED:
            return None
        path = folder.prefix + name
        is_folder = entry.is_dir(follow_symlinks=False)
        if not is_folder and _SECRET_STORES.fullmatch(name):
            return None
        if self._exclude and self._exclude.verdict(path, is_folder):
            if self._is_in_repository(folder, name, entry):
                self._report(path, "excluded")
        elif self._included(path, is_folder):
            return self._keep(entry, path, folder.rules)
        elif self._is_in_repository(folder, name, entry):
            return self._keep(entry, path, folder.rules, folder if path in self._tracked else None)
        if is_folder and path in self._parents_of_included:
            return _Folder(f"{path}/", folder.rules, skipped=True)
        return None

    def _is_in_repository(self, folder: _Folder, name: str, entry: _Entry) -> bool:
        """Whether an entry is part of the repository, whatever the settings say of it."""
        if folder.skipped:
            return False
        path = folder.prefix + name
        if path in self._tracked:
            return True
        is_folder = entry.is_dir(follow_symlinks=False)
        return not _is_ignored(folder.rules, path, is_folder) and not _has_ignored_parent(folder)

    def _keep(
        self,
        entry: _Entry,
        path: str,
        rules: tuple[_IgnoreFile, ...],
        parent: _Folder | None = None,
    ) -> _Folder | None:
        # A name that is not UTF-8 cannot be written to JSON.
        if not path.isascii() and as_text(path) != path:
            self._report(path, "unreadable")
        elif entry.is_file(follow_symlinks=False):
            self.paths.append(path)
        elif entry.is_dir(follow_symlinks=False):
            return _Folder(f"{path}/", rules, parent)
        else:
            self._report(path, "link" if entry.is_symlink() else "unreadable")
        return None

    def _why_skipped(self, path: str, names: Collection[str]) -> Cause | None:
        """Why a folder is not part of this project at all."""
        if path in self._submodules or (self._is_checkout and ".git" in names):
            return "submodule"
        if (
            path.rpartition("/")[2] in _INSTALL_FOLDERS
            or not _INSTALL_MARKERS.isdisjoint(names)
            or ("autoload.php" in names and "composer" in names)
        ):
            return "installed packages"
        return None

    def _included(self, path: str, is_folder: bool) -> bool:
        return bool(self._include and self._include.verdict(path, is_folder))

    def _report(self, path: str, cause: Cause) -> None:
        self.problems.append(Problem(as_text(path), cause))


class _CommitWalk(_Walk):
    def __init__(self, root: Path, settings: Settings, modes: Mapping[str, str]) -> None:
        super().__init__(root, settings, encodings={})
        # A sparse checkout's omitted files would seem to have been deleted from the working tree.
        omitted = set(self._sparse)
        paths = [path for path in modes if path not in omitted]
        self._tracked = _with_folders(paths)
        self._folders: dict[str, dict[str, _Entry]] = {}
        for path in sorted(self._tracked):
            folder, _, name = path.rpartition("/")
            mode = int(modes[path], 8) if path in modes else stat.S_IFDIR
            self._folders.setdefault(folder, {})[name] = _CommittedEntry(mode)

    def _entries(self, folder: str) -> Mapping[str, _Entry]:
        return self._folders.get(folder, {})


def _rules_above(root: Path, encodings: Encodings) -> tuple[_IgnoreFile, ...]:
    """The ignore files of an enclosing repository, unless they ignore the root itself."""
    top = git.top_level(root) or root
    steps = root.relative_to(top).parts
    rules: tuple[_IgnoreFile, ...] = ()
    for depth, name in enumerate(map(as_listed, steps)):
        patterns = _ignore_patterns(top.joinpath(*steps[:depth]), "", encodings)
        rules = (_IgnoreFile(patterns), *rules)
        if _is_ignored(rules, name, is_folder=True):
            return ()
        rules = tuple(rule._replace(path_to_root=f"{rule.path_to_root}{name}/") for rule in rules)
    return rules


def _is_ignored(rules: tuple[_IgnoreFile, ...], path: str, is_folder: bool) -> bool:
    for patterns, folder, path_to_root in rules:
        verdict = patterns.verdict(path_to_root + path.removeprefix(folder), is_folder)
        if verdict is not None:
            return verdict
    return False


def _has_ignored_parent(folder: _Folder) -> bool:
    while folder.parent:
        if _is_ignored(folder.parent.rules, folder.prefix[:-1], is_folder=True):
            return True
        folder = folder.parent
    return False


def _ignore_patterns(root: Path, prefix: str, encodings: Encodings) -> Patterns:
    def lines() -> Iterator[str]:  # Read on first use, which in a clean checkout never comes.
        yield from text_of(read_bytes(root, f"{prefix}.gitignore"), encodings).split("\n")

    return Patterns(lines())


def _with_folders(paths: list[str]) -> set[str]:
    """The paths, and every folder on the way to one."""
    found = set(paths)
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in found:
            found.add(path)
    return found
