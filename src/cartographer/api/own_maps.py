"""Outputs that were written into the repository, and that the next map must not see."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from cartographer import rendering
from cartographer.sources import SourceTree
from cartographer.sources.content import decode_as, read_bytes
from cartographer.sources.listing import Listing
from cartographer.sources.names import on_disk

# A repository may hold gigabytes of JSON, so a file is read only if it opens as a map might.
_OPENING_BYTES = 200
_OPENING = re.compile(rb'cartographer|"format"|"title"')
_MAP_SUFFIXES = tuple(rendering.FORMATS)


def without_own_maps(tree: SourceTree) -> SourceTree:
    """The tree as it was before any map was written or published, which keeps the cache valid."""
    root, sites = tree.root, tuple(_mkdocs_sites(tree))
    paths = [path for path in tree.paths if not (path.startswith(sites) or is_own_map(root, path))]
    problems = [problem for problem in tree.problems if not problem.path.startswith(sites)]
    return tree.relisted(Listing(paths, problems))


def is_own_map(root: Path, path: str) -> bool:
    if not path.lower().endswith(_MAP_SUFFIXES):
        return False
    try:
        with open(on_disk(root, path), "rb", buffering=0) as file:  # noqa: PTH123 - It is faster.
            opening = file.read(_OPENING_BYTES)
    except OSError:
        return False
    content = read_bytes(root, path) if _OPENING.search(opening) else None
    # Every map is written as UTF-8.
    return isinstance(content, bytes) and rendering.is_ours(decode_as(content, "utf-8"))


def _mkdocs_sites(tree: SourceTree) -> Iterator[str]:
    """The folders that `mkdocs build` fills with a copy of the map and the theme's scripts."""
    for path in tree.paths:
        folder, _, name = path.rpartition("/")
        if name in ("mkdocs.yml", "mkdocs.yaml"):
            site = posixpath.normpath(posixpath.join(folder, _site_dir(tree, path))) + "/"
            if not path.startswith(site):
                yield site


def _site_dir(tree: SourceTree, settings: str) -> str:
    if "site_dir" not in tree.read(settings):
        return "site"
    # An unchanged run loads the YAML parser only if it must.
    from cartographer.manifests.reader import ManifestReader, text_at

    return text_at(ManifestReader(tree).yaml(settings), "site_dir") or "site"
