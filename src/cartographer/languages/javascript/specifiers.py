"""Which file an import's specifier names, in a clone that is neither installed nor built."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from posixpath import dirname

from cartographer.languages.javascript.projects import Project
from cartographer.languages.javascript.tsconfig import Configurations, split_specifier
from cartographer.manifests.reader import join, table_at, text_at
from cartographer.records.files import folders_above

_SUFFIXES = (
    ".ts",
    ".tsx",
    ".js",
    ".jsx",
    ".mts",
    ".mjs",
    ".cts",
    ".cjs",
    ".vue",
    ".svelte",
    ".astro",
    ".d.ts",
)
_SCRIPT_SUFFIX = re.compile(r"(\.d)?\.[cm]?[jt]sx?$")
# What bundlers add to a name, as in `index.esm.min.js`.
_BUILD_SUFFIX = re.compile(r"(\.(d|min|es|esm|esm-bundler|cjs|umd|module|modern))*\.[cm]?[jt]sx?$")
_BUILD_FOLDER = re.compile(r"_?(dist|build|out|lib|es|esm|cjs|umd|commonjs|types|module)([-\d].*)?")
_SOURCE_FOLDERS = ("src", "source", "lib")
_ENTRY_FIELDS = ("source", "main", "module", "browser", "types", "typings")
# Prefixes that frameworks and starter kits set up outside tsconfig.json, and where they lead.
_USUAL_ALIASES = {
    "@": ("src", "app", ""),
    "~": ("src", "app", ""),
    "~~": ("",),
    "$lib": ("src/lib",),
}


class ModuleFinder:
    def __init__(
        self,
        paths: Sequence[str],
        projects: dict[str, Project],
        configurations: Configurations,
        aliases: Mapping[str, Mapping[str, object]],
    ) -> None:
        self._aliases = aliases
        self._paths = frozenset(paths)
        # A later entry replaces an earlier one, so each stem is left with its likeliest file.
        self._by_stem = {
            path.removesuffix(suffix): path
            for suffix in reversed(_SUFFIXES)
            for path in paths
            if path.endswith(suffix)
        }
        self._projects, self._configurations = projects, configurations
        self._members = {
            (project.workspace.folder, project.name): project
            for project in projects.values()
            if project.workspace
        }
        self._projects_around = cache(self._find_projects_around)
        self._located: dict[tuple[str, str], str | None] = {}

    def locate(self, importer: str, specifier: str) -> str | None:
        key = (importer.rpartition("/")[0], specifier)
        if key not in self._located:
            # A bundler's query, as in `./worker?worker`, is no part of the path.
            candidates = self._candidates(key[0], specifier.partition("?")[0])
            self._located[key] = _first(candidates)
        return self._located[key]

    def _candidates(self, folder: str, specifier: str) -> Iterator[str | None]:
        if specifier.startswith("."):
            yield self._module_at(join(folder, specifier), is_folder=specifier.endswith(("/", ".")))
            return
        owners = self._projects_around(folder)
        for configuration in self._configurations.governing(folder):
            for target in _mapped(configuration.paths, specifier):
                yield self._module_at(join(configuration.paths_base, target))
            if "baseUrl" in configuration.folders:
                yield self._file(join(configuration.folders["baseUrl"], specifier))
        for above in folders_above(f"{folder}/") if self._aliases else ():
            yield from map(self._module_at, _mapped(self._aliases.get(above, {}), specifier))
        for owner in owners[:1]:
            for target in _mapped(table_at(owner.manifest, "imports"), specifier):
                yield self.source_of(owner, target)
        name, rest = split_specifier(specifier)
        if project := self._package_named(owners, name):
            yield self.exported(project, rest)
        alias, _, rest = specifier.partition("/")
        for root in _USUAL_ALIASES.get(alias, ()):
            yield self._file(join(owners[0].folder if owners else "", root, rest))

    def _find_projects_around(self, folder: str) -> list[Project]:
        above = folders_above(f"{folder}/")
        return [self._projects[each] for each in above if each in self._projects]

    def _package_named(self, owners: list[Project], name: str) -> Project | None:
        """The package that a name means inside these projects: one of them, or one they link."""
        for owner in owners:
            protocol, _, place = text_at(owner.dependencies, name).partition(":")
            if protocol in ("file", "link", "portal"):
                return self._projects.get(owner.path(place))
            if protocol == "npm":
                return None
            if owner.name == name:
                return owner
            if member := self._members.get((owner.folder, name)):
                return member
        return None

    # Packages

    def exported(self, project: Project, subpath: str) -> str | None:
        """The source of what a package offers under a subpath, or of its main module."""
        targets = _mapped(export_map(project), f"./{subpath}" if subpath else ".")
        if subpath:
            targets += [subpath, f"src/{subpath}"]
        else:
            targets += filter(None, [text_at(project.manifest, key) for key in _ENTRY_FIELDS])
        sources = [self.source_of(project, target) for target in targets]
        if not subpath:
            usual = ("index", "src/index", "src/main")[: None if targets else 2]
            sources += [self._file(project.path(each)) for each in usual]
        found = [source for source in sources if source]
        return min(found, key=lambda path: path.endswith(".d.ts"), default=None)

    def source_of(self, project: Project, target: str) -> str | None:
        """The file that a path in a package is built from, or else the file itself."""
        path = project.path(target)
        return _first(map(self._file, self._origins(project, path)))

    def _origins(self, project: Project, path: str) -> Iterator[str]:
        stem = _BUILD_SUFFIX.sub("", path)
        for configuration in self._configurations.in_folder(project.folder):
            output = configuration.folders.get("outDir")
            if output and stem.startswith(f"{output}/"):
                stated = configuration.folders.get("rootDir")
                for root in [stated] if stated is not None else configuration.included:
                    yield join(root, stem[len(output) + 1 :])
        steps = stem.removeprefix(project.folder).lstrip("/").split("/")
        tails = []
        while len(steps) > 1 and _BUILD_FOLDER.fullmatch(steps[0]):
            steps = steps[1:]
            tails.append("/".join(steps))
        is_written_here = path.startswith(project.path("lib/") + "/")
        for root in _SOURCE_FOLDERS[: 2 if is_written_here else None]:
            yield from (join(project.folder, root, tail) for tail in tails)
        yield from [path] if is_written_here else []
        yield from map(project.path, tails)
        yield path

    # Files

    def _module_at(self, path: str, *, is_folder: bool = False) -> str | None:
        if not is_folder and (found := self._file(path, index=False)):
            return found
        if path in self._projects and (main := self.exported(self._projects[path], "")):
            return main
        if found := self._file(join(path, "index"), index=False):
            return found
        owners = self._projects_around(dirname(path))
        return _first(map(self._file, self._origins(owners[0], path))) if owners else None

    def _file(self, path: str, *, index: bool = True) -> str | None:
        """A path as Node and TypeScript complete it. A `.js` specifier may mean a `.ts` file."""
        if path in self._paths:
            return path
        found = self._by_stem.get(path) or self._by_stem.get(_SCRIPT_SUFFIX.sub("", path))
        return found or (self._by_stem.get(join(path, "index")) if index else None)


def export_map(project: Project) -> Mapping[str, object]:
    """A package's `exports` by subpath, whichever short form it is written in."""
    exports = project.manifest.get("exports")
    has_subpaths = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
    return table_at(exports) if has_subpaths else {".": exports}


def _mapped(table: Mapping[str, object], specifier: str) -> list[str]:
    """The targets for a specifier in a table whose keys may hold a `*`. The longest prefix wins."""
    if specifier in table:
        return _targets(table[specifier])
    for key in sorted([key for key in table if "*" in key], key=lambda key: -key.find("*")):
        prefix, _, suffix = key.partition("*")
        if specifier.startswith(prefix) and specifier[len(prefix) :].endswith(suffix):
            middle = specifier[len(prefix) :].removesuffix(suffix)
            return [target.replace("*", middle) for target in _targets(table[key])]
    return []


def _targets(value: object) -> list[str]:
    """The paths under any condition."""
    if isinstance(value, (dict, list)):
        options = value.values() if isinstance(value, dict) else value
        return [target for option in options for target in _targets(option)]
    return [value] if isinstance(value, str) else []


def _first(paths: Iterable[str | None]) -> str | None:
    return next(filter(None, paths), None)
