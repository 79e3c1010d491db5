"""The package.json files of a repository, and the workspaces that join them."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from cartographer.manifests.formats import Table
from cartographer.manifests.reader import ManifestReader, join, table_at, text_at, texts_at
from cartographer.records.files import folders_above

MANIFEST = "package.json"
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


@dataclass
class Project:
    folder: str
    manifest: Table
    # The root of the workspace that lists this project.
    workspace: "Project | None" = None

    @property
    def name(self) -> str:
        return text_at(self.manifest, "name")

    @cached_property
    def dependencies(self) -> Table:
        return {
            name: version
            for group in _DEPENDENCIES
            for name, version in table_at(self.manifest, group).items()
        }

    def script(self, name: str) -> str:
        return text_at(self.manifest, "scripts", name)

    def path(self, relative: str) -> str:
        return join(self.folder, relative)


def read_projects(reader: ManifestReader) -> dict[str, Project]:
    """The projects by folder, the outer before the inner."""
    manifests = [path for path in reader.tree.paths if path.rpartition("/")[2] == MANIFEST]
    folders = sorted((path.rpartition("/")[0] for path in manifests), key=lambda f: (len(f), f))
    projects = {folder: Project(folder, reader.json(join(folder, MANIFEST))) for folder in folders}
    members = {folder: _member_patterns(reader, project) for folder, project in projects.items()}
    for folder, project in projects.items():
        roots = (above for above in folders_above(folder) if members.get(above))
        root = next((above for above in roots if _is_listed(folder, above, members[above])), None)
        project.workspace = None if root is None else projects[root]
    return projects


def _member_patterns(reader: ManifestReader, project: Project) -> list[str]:
    return [
        *texts_at(reader.yaml(project.path("pnpm-workspace.yaml")), "packages"),
        *texts_at(project.manifest, "workspaces"),
        *texts_at(project.manifest, "workspaces", "packages"),
        *texts_at(reader.json(project.path("lerna.json")), "packages"),
    ]


def _is_listed(folder: str, root: str, patterns: list[str]) -> bool:
    """Whether the last pattern that matches a folder includes it."""
    for pattern in reversed(patterns):
        whole = join(root, pattern.removeprefix("!"))
        is_deep_enough = "**" in whole or whole.count("/") == folder.count("/")
        if is_deep_enough and fnmatchcase(folder, whole):
            return not pattern.startswith("!")
    return False
