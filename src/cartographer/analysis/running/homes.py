"""The packages that hold the code, what each serves, and which one a deployment runs."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Set
from functools import cached_property
from posixpath import basename, dirname

from cartographer.analysis.codebase import Codebase, is_within
from cartographer.analysis.overview import name_of_project
from cartographer.analysis.running.systems import image_name, kind_of_image
from cartographer.manifests.reader import join
from cartographer.records.deployment import Deployment
from cartographer.records.files import folders_above
from cartographer.records.spelling import letters

FOR_TESTS = re.compile(r"\b(?:tests?|testing|ci|e2e|cypress|playwright|_examples?)\b")
"""Finds the paths and names of what only sets up tests or examples."""

# A Dockerfile in such a folder builds the code around it, whatever small scripts lie beside it.
_FOR_PACKAGING = re.compile(
    r"(?:^|/)\.?(?:docker|deploy\w*|build|scripts|packaging|contrib|infra)(?:/|$)"
)


class Homes:
    """The package that holds each file, and what it serves. Get it from `codebase.shared`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._packages = {each.folder for each in codebase.graph.packages if each.manifest}
        images = (each for each in codebase.graph.deployments if each.kind == "dockerfile")
        built = {dirname(each.file) for each in images if each.command} & self._with_source
        self._packages |= set(filter(self._is_project, built))

    def package_of(self, path: str) -> str:
        """The folder of the innermost package that holds a file, or else the root."""
        return next(filter(self._packages.__contains__, folders_above(path)), "")

    @cached_property
    def endpoints(self) -> Mapping[tuple[str, str, str], int]:
        """How many the source of each package has, by folder, side and protocol."""
        codebase = self._codebase
        return Counter(
            (self.package_of(file), each.side, each.via)
            for each in codebase.graph.endpoints
            if (file := codebase.symbols[each.symbol].file) in codebase.subject
        )

    def serves(self, folder: str) -> bool:
        return any(self.endpoints[folder, "serves", via] for via in ("http", "rpc"))

    def is_page(self, folder: str) -> bool:
        """Whether a package is an application for the browser."""
        pages = (join(folder, each, "index.html") for each in ("", "public", "src"))
        return join(folder, "package.json") in self._paths and not self._paths.isdisjoint(pages)

    def of(self, deployment: Deployment) -> str | None:
        """The folder that holds its code. None if it is someone else's program."""
        if deployment.project:
            place = join(dirname(deployment.file), deployment.project)
            return place if place in self._with_source else self._named(deployment.project)
        if deployment.folder is None:
            return None if kind_of_image(deployment.image) else self._of_image(deployment)
        image = self.image_of(deployment)
        if kind_of_image(image) and (deployment.kind == "dockerfile" or image == deployment.name):
            return None
        return next(filter(self._with_source.__contains__, self._built_from(deployment)), None)

    def image_of(self, deployment: Deployment) -> str:
        """A container that is built here under the name `postgres` is that, with some additions."""
        is_built = deployment.folder is not None and deployment.kind in ("compose", "dockerfile")
        name = deployment.name
        if is_built and letters(name) != self._project and self._named(name) is None:
            return name if kind_of_image(name) else deployment.image
        return deployment.image

    def _built_from(self, deployment: Deployment) -> Iterator[str]:
        context, own = deployment.folder or "", dirname(deployment.dockerfile)
        if own and is_within(own, context) and self._is_project(own):
            yield own
        if context and deployment.kind != "dockerfile":
            yield context
            return
        # As in `docker/api.Dockerfile`, which is built from the root.
        if letters(deployment.name) != self._project and (named := self._named(deployment.name)):
            yield named
        path = deployment.dockerfile or deployment.file
        if self._is_project(dirname(path)):
            yield dirname(path)
        yield from (self.package_of(path), "")

    def _is_project(self, folder: str) -> bool:
        return folder in self._packages or not _FOR_PACKAGING.search(folder)

    def _of_image(self, deployment: Deployment) -> str | None:
        """A published image is the project's own if it is named after it or after a part of it."""
        name = image_name(deployment.image)
        if not name:
            return None
        if letters(name) == self._project:
            return ""
        if (whole := self._named(name)) is not None:
            return whole
        owner = letters(deployment.image.rpartition("/")[0].rpartition("/")[2])
        is_related = self._project and (self._project in letters(name) or self._project == owner)
        part = self._named(re.split(r"[-_]", name)[-1])
        if part and (is_related or letters(deployment.name) == letters(basename(part))):
            return part
        return "" if is_related and letters(name) == owner else None

    def _named(self, name: str) -> str | None:
        return self._folders.get(letters(name))

    @cached_property
    def _folders(self) -> Mapping[str, str]:
        """The folders of packages, by their own names and by their packages'."""
        graph = self._codebase.graph
        names = [(package.name.rpartition("/")[2], package.folder) for package in graph.packages]
        names += [(basename(folder), folder) for folder in sorted(self._packages)]
        names.sort(key=lambda named: -len(named[1]))  # Of namesakes, the outermost wins.
        return {letters(n): folder for n, folder in names if n and folder in self._with_source}

    @cached_property
    def _paths(self) -> Set[str]:
        return frozenset(self._codebase.tree.paths)

    @cached_property
    def _project(self) -> str:
        return letters(basename(self._codebase.shared(name_of_project)))

    @cached_property
    def _with_source(self) -> Set[str]:
        folders = {dirname(path) for path in self._codebase.subject}
        return {above for folder in folders for above in folders_above(f"{folder}/")}
