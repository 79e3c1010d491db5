"""Which files the map reads only for their imports."""

from collections.abc import Sequence
from itertools import accumulate
from posixpath import normpath

from cartographer import languages
from cartographer.records.files import GUEST_ROLES, File

# The graph and its analysis take about 0.2 GB for a million lines.
MOST_LINES = 40_000_000


def outlined_by_role(files: Sequence[File]) -> list[str]:
    return [file.path for file in files if file.role in GUEST_ROLES or _is_repeat(file)]


def _is_repeat(file: File) -> bool:
    repeats = languages.load(file.language).repeats
    return bool(file.role == "generated" and repeats and repeats.search(file.path))


def beyond_the_limit(files: Sequence[File], focus: str) -> list[str]:
    """The files of a huge repository that do not fit: the deepest, which are seldom core."""
    prefix = f"{normpath(focus).strip('/')}/"
    own = [file for file in files if file.role not in GUEST_ROLES and not _is_repeat(file)]
    own.sort(key=lambda file: (not file.path.startswith(prefix), file.path.count("/")))
    totals = accumulate(file.lines for file in own)
    return [file.path for file, total in zip(own, totals, strict=True) if total > MOST_LINES]
