"""The keyword arguments that `map_repo` and `index_repo` share."""

from collections.abc import Callable, Sequence
from typing import Literal, TypedDict

Stage = Literal["cloning", "reading", "parsing", "linking", "mapping", "narrating", "asking"]

Progress = Callable[[Stage, int, int], None]
"""Told the stage, how many files or parts are done, and of how many. Some stages give zeros."""


class RepoOptions(TypedDict, total=False):
    # Patterns as in .gitignore, added to those in the repository's own settings.
    include: Sequence[str]
    exclude: Sequence[str]
    focus: str | None  # The one folder to map. Imports still resolve across the whole root.
    language: str | None  # Of the map's own words: "en" or "zh".
    jobs: int | None  # The most parser processes. By default, one for each usable processor.
    cache: bool  # Whether to read and write the cache, which is the default.
    progress: Progress | None
