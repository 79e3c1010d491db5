"""Symfony's routing files in YAML: their routes, and the prefixes that they give to imports."""

import re
from posixpath import dirname

from cartographer.manifests.reader import (
    ManifestReader,
    join,
    list_at,
    table_at,
    text_at,
    value_at,
)
from cartographer.records.files import Tree
from cartographer.records.routing import DeclaredRoute, FolderPrefix, Routing

# The files that the kernel loads in every environment.
_LOADED = re.compile(r"(?:(.*)/)?(?:config/(?:routes|\w*routes/[^/]+)|app/config/routing)\.ya?ml")
_CONTROLLER = re.compile(r"\\?(?:([\w\\]+)\\)?([A-Z]\w*)(?:::?(\w+))?")
# Before Symfony 4.1, `AppBundle:Blog:show` meant `BlogController::showAction`.
_SHORT_CONTROLLER = re.compile(r"\w+Bundle:(?:[\w\\/]+[\\/])?(\w+):(\w+)")
_ALL_CONTROLLERS = ("routing.controllers", "attributes")


def read_symfony_routing(tree: Tree) -> Routing:
    files = _RoutingFiles(ManifestReader(tree))
    for path in tree.paths:
        loaded = path.endswith("ml") and _LOADED.fullmatch(path)
        if loaded:
            project = (loaded[1] or "").removesuffix("app")
            files.read(path, FolderPrefix(project, "", ""))
    return files.routing


class _RoutingFiles:
    def __init__(self, reader: ManifestReader) -> None:
        self._reader = reader
        self._seen: set[str] = set()
        self.routing = Routing("Symfony", [], [])

    def read(self, file: str, outer: FolderPrefix) -> None:
        """`outer` has the project's folder, and the prefixes of the imports that led here."""
        if file in self._seen:
            return
        self._seen.add(file)
        for name, entry in self._reader.yaml(file).items():
            if value_at(entry, "resource") is None:
                self._add_route(name, entry, outer)
                continue
            resource = text_at(entry, "resource") or text_at(entry, "resource", "path")
            place = self._place(resource, file, outer.place)
            path = outer.path + next(iter(_localized(entry, "prefix")), "").rstrip("/")
            name_prefix = outer.name + text_at(entry, "name_prefix")
            if place is not None and place.endswith((".yaml", ".yml")):
                self.read(place, FolderPrefix(outer.place, path, name_prefix))
            elif place is not None:
                self.routing.prefixes.append(FolderPrefix(place, path, name_prefix))

    def _add_route(self, name: str, entry: object, outer: FolderPrefix) -> None:
        controller = text_at(entry, "controller") or text_at(entry, "defaults", "_controller")
        if short := _SHORT_CONTROLLER.fullmatch(controller):
            controller = f"{short[1]}Controller::{short[2]}Action"
        found = _CONTROLLER.fullmatch(controller)
        if found is None:
            return
        handler = f"{found[2]}.{found[3] or '__invoke'}"
        folder = (found[1] or "").partition("\\")[2].replace("\\", "/")
        listed = "|".join(map(str, list_at(entry, "methods"))).upper()
        for path in _localized(entry, "path"):
            whole = f"{outer.path}/{path.lstrip('/')}"
            route = DeclaredRoute(outer.name + name, whole, (*listed.split("|"),), handler, folder)
            self.routing.routes.append(route)

    def _place(self, resource: str, file: str, project: str) -> str | None:
        """The file or folder that an import names. A bundle may be outside the repository."""
        if resource in _ALL_CONTROLLERS:
            return project
        if not resource.startswith("@"):
            return join(dirname(file), resource.partition("*")[0])
        bundle, _, inner = resource[1:].partition("/")
        homes = (path for path in self._reader.tree.paths if path.endswith(f"/{bundle}.php"))
        return next((join(dirname(home), inner) for home in homes), None)


def _localized(entry: object, key: str) -> list[str]:
    """A path, or one for each locale."""
    paths = table_at(entry, key).values() or [value_at(entry, key)]
    return [str(path) for path in paths if isinstance(path, str)]
