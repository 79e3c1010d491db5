"""Python's view of a repository: where imports lead, and what its projects declare."""

from collections.abc import Iterator, Mapping, Sequence

from cartographer.languages.manifests import files_by_folder
from cartographer.languages.python.commands import find_commands, is_django_site
from cartographer.languages.python.imports import ImportFinder
from cartographer.languages.python.launchers import LauncherFinder
from cartographer.languages.python.manifests import Project, read_projects
from cartographer.languages.python.modules import Modules
from cartographer.languages.python.shipping import public_modules, shipped_modules
from cartographer.manifests.reader import ManifestReader
from cartographer.records.files import AUXILIARY, Tree, folders_above
from cartographer.records.layout import Launcher, Layout, Package


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    return PythonLayout(tree, paths)


class PythonLayout(Layout):
    member_order = "linearized"
    constructors = ("__new__", "__init__")
    call_method = "__call__"
    receiver_name = "self"
    text_type = "str"
    standard_modules = (
        *("asyncio", "builtins", "collections", "contextlib", "contextvars", "copy"),
        *("dataclasses", "functools", "itertools", "queue", "typing", "weakref"),
    )

    def __init__(self, tree: Tree, paths: Sequence[str]) -> None:
        reader = ManifestReader(tree)
        modules = Modules(paths)
        projects = read_projects(reader, paths)
        self._imports = ImportFinder(tree, modules, projects)
        self._launchers = LauncherFinder(self._imports, paths)
        self.packages = list(_packages(reader, modules, self._launchers, projects))
        # Tests keep broken manifests on purpose.
        self.problems = [
            problem for problem in reader.problems if not AUXILIARY.search(problem.path)
        ]

    def locate(self, importer: str, module: str) -> str | None:
        return self._imports.locate(importer, module)

    def child(self, key: str, name: str) -> str | None:
        return self._imports.child(key, name)

    def launched_by(self, command: Sequence[str], folder: str) -> Iterator[Launcher]:
        return self._launchers.launched_by(command, folder)

    def expects_locally(self, importer: str, module: str) -> bool:
        return module.startswith(".") or self._imports.is_under_local_package(importer, module)


def _packages(
    reader: ManifestReader,
    modules: Modules,
    launchers: LauncherFinder,
    projects: Mapping[str, Project],
) -> Iterator[Package]:
    own = {folder: project for folder, project in projects.items() if not AUXILIARY.search(folder)}
    members = files_by_folder(reader.tree.paths, own)

    for folder, project in own.items():
        started = list(launchers.declared_by(project, members[folder]))
        outer = next((own[above] for above in folders_above(folder) if above in own), None)
        commands, test_one = find_commands(reader, project, outer, members[folder])
        # Code that is run, and never packaged, has no users who import it.
        is_run = any(item.manifest for item in started) or is_django_site(reader, project)
        public = () if is_run and not project.manifest else public_modules(project, modules)
        if project.manifest or started or commands or public:
            yield Package(
                name=project.name or _name_of_code(project, modules),
                folder=folder,
                manifest=project.manifest,
                language="python",
                description=project.description,
                launchers=tuple(dict.fromkeys(started)),
                public_modules=public,
                commands=commands,
                test_one=test_one,
            )


def _name_of_code(project: Project, modules: Modules) -> str:
    """Stands in for a name that setup.py computes."""
    return next(iter(shipped_modules(project, modules)), "") if project.manifest else ""
