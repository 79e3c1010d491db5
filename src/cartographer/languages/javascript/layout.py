"""JavaScript's view of a repository: where imports lead, and what its packages declare."""

import re
from collections.abc import Iterator, Sequence

from cartographer.languages.javascript.aliases import read_aliases
from cartographer.languages.javascript.commands import (
    command_for_one_test,
    commands_for_browser_tests,
    find_commands,
)
from cartographer.languages.javascript.keys import CONSTRUCTOR, DEFAULT
from cartographer.languages.javascript.launchers import declared_by, launched_by
from cartographer.languages.javascript.projects import MANIFEST, Project, read_projects
from cartographer.languages.javascript.specifiers import ModuleFinder, export_map
from cartographer.languages.javascript.tsconfig import Configurations
from cartographer.languages.manifests import files_by_folder, nearest_folder
from cartographer.manifests.reader import ManifestReader, join, text_at
from cartographer.records.files import Tree, folders_above
from cartographer.records.layout import Launcher, Layout, Package

# Folders whose packages serve a project without being part of it.
_AUXILIARY = re.compile(
    r"(?:^|/)(?:_*tests?_*|e2e|_*fixtures?_*|examples?|samples?|demos?|benchmarks?|templates?"
    r"|vendor|third[-_]?party|dist|node_modules)(?:/|$)"
)
_ASSET = re.compile(
    r"\.(json|s?[ac]ss|less|styl|svg|png|jpe?g|gif|webp|ico|html|mdx?|gql|graphql|wasm|node|txt)\b"
)
_SCRIPTS = (".js", ".ts", ".mjs", ".mts", ".cjs")
_ENTRY_FIELDS = ("exports", "main", "module")


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    return JavaScriptLayout(tree, paths)


class JavaScriptLayout(Layout):
    constructors = (CONSTRUCTOR,)
    text_type = "string"
    text_members = ("href", "pathname")
    global_objects = ("window", "globalThis", "global")
    standard_modules = ("react", "preact", "vue")

    def __init__(self, tree: Tree, paths: Sequence[str]) -> None:
        self._reader = reader = ManifestReader(tree)
        projects = read_projects(reader)
        self._projects, self._paths = projects, frozenset(paths)
        configurations, aliases = Configurations(reader, projects), read_aliases(reader, paths)
        self._finder = ModuleFinder(paths, projects, configurations, aliases)
        # A package.json that only sets `type` or redirects a subpath is no package of its own.
        own = {
            folder: project
            for folder, project in projects.items()
            if not _AUXILIARY.search(folder) and _is_package(project, projects)
        }
        members = files_by_folder(paths, own)
        self.packages = [self._package(own[folder], members[folder]) for folder in own]
        # Tests keep broken manifests on purpose.
        self.problems = [each for each in reader.problems if not _AUXILIARY.search(each.path)]

    def locate(self, importer: str, module: str) -> str | None:
        return self._finder.locate(importer, module)

    def child(self, key: str, name: str) -> str | None:
        """A file without a default export stands for its own default."""
        return key if key and name == DEFAULT else None

    def external_name(self, module: str, member: str) -> str:
        """Rules know a package's default export by the package's name, as `require` does."""
        return module if member == DEFAULT else f"{module}.{member}"

    def place_in_project(self, path: str, dependency: str) -> str | None:
        """Where projects share one package.json, each is marked by the tool's configuration."""
        for folder in folders_above(path):
            project = self._projects.get(folder)
            configurations = (join(folder, f"{dependency}.config{each}") for each in _SCRIPTS)
            if not self._paths.isdisjoint(configurations) or (
                project and dependency in project.dependencies
            ):
                return path.removeprefix(folder).lstrip("/")
            if project and project.dependencies:
                break
        return None

    def read(self, path: str) -> str:
        return self._reader.text(path)

    def launched_by(self, command: Sequence[str], folder: str) -> Iterator[Launcher]:
        return launched_by(self._finder, list(self._projects.values()), command, folder)

    def expects_locally(self, importer: str, module: str) -> bool:
        return module.startswith((".", "@/", "~/", "#")) and not _ASSET.search(module)

    def _package(self, project: Project, paths: list[str]) -> Package:
        reader = self._reader
        launchers = list(declared_by(reader, self._finder, project))
        is_typed = 2 * sum(path.endswith(("ts", "tsx")) for path in paths) > len(paths)
        started = {launcher.module for launcher in launchers}
        return Package(
            name=project.name,
            folder=project.folder,
            manifest=project.path(MANIFEST),
            language="typescript" if is_typed else "javascript",
            description=text_at(project.manifest, "description"),
            launchers=tuple(dict.fromkeys(launchers)),
            public_modules=tuple(m for m in self._public_modules(project) if m not in started),
            commands=find_commands(reader, project),
            test_one=command_for_one_test(reader, project),
            test_one_if=commands_for_browser_tests(reader, project),
        )

    def _public_modules(self, project: Project) -> list[str]:
        is_declared = any(field in project.manifest for field in _ENTRY_FIELDS)
        if not is_declared and project.manifest.get("private"):
            return []
        subpaths = ["", *(key[2:] for key in export_map(project) if "*" not in key)]
        modules = (self._finder.exported(project, subpath) for subpath in subpaths)
        return list(dict.fromkeys(filter(None, modules)))


def _is_package(project: Project, projects: dict[str, Project]) -> bool:
    is_outermost = nearest_folder(project.folder, projects) is None
    has_work = (
        "scripts" in project.manifest or "version" in project.manifest or project.dependencies
    )
    return bool(is_outermost or project.workspace or has_work)
