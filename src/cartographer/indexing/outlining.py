"""Which files the map reads only for their imports."""

from collections.abc import Sequence
from itertools import accumulate
from posixpath import normpath

from cartographer import languages
from cartographer.records.files import GUEST_ROLES, File

# Linking takes about 0.5 GB for a million lines of dense code.
MOST_LINES = 10_000_000
# A line that can be linked in a slice takes this share of that.
_SHARE_IF_SLICED = 0.25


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
    totals = accumulate(map(_weight, own))
    return [file.path for file, total in zip(own, totals, strict=True) if total > MOST_LINES]


def _weight(file: File) -> float:
    is_sliced = languages.load(file.language).compiles_separately
    return file.lines * (_SHARE_IF_SLICED if is_sliced else 1)
