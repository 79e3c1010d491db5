"""Maps that were written into the repository, and that the next map must not see."""

import re

from cartographer import rendering
from cartographer.sources import SourceTree
from cartographer.sources.content import read_text
from cartographer.sources.listing import Listing
from cartographer.sources.names import on_disk

# A repository may hold gigabytes of JSON, so a file is read only if it opens as a map might.
_OPENING_BYTES = 200
_OPENING = re.compile(rb'cartographer|"format"|"title"')


def without_own_maps(tree: SourceTree) -> SourceTree:
    """The tree as it was before any map was written, which also keeps the cache valid."""
    suffixes = tuple(rendering.FORMATS)
    paths = [
        path for path in tree.paths if not (path.lower().endswith(suffixes) and _is_map(tree, path))
    ]
    return SourceTree(tree.root, Listing(paths, list(tree.problems)))


def _is_map(tree: SourceTree, path: str) -> bool:
    try:
        with open(on_disk(tree.root, path), "rb", buffering=0) as file:  # noqa: PTH123 - It is faster.
            opening = file.read(_OPENING_BYTES)
    except OSError:
        return False
    return bool(_OPENING.search(opening)) and rendering.is_ours(read_text(tree.root, path))
