"""The keyword arguments of `map_repo`, `index_repo` and `Index.draft`."""

from collections.abc import Callable, Sequence
from os import PathLike
from typing import Literal, TypedDict

StrPath = str | PathLike[str]

Stage = Literal["cloning", "reading", "parsing", "linking", "mapping", "narrating", "asking"]

Progress = Callable[[Stage, int, int], None]
"""Told the stage, how many files or parts are done, and of how many. Some stages give zeros."""


class RepoOptions(TypedDict, total=False):
    # Patterns as in .gitignore, added to those in the repository's own settings.
    include: Sequence[str]
    exclude: Sequence[str]
    focus: str | None  # The one folder to map. Imports still resolve across the whole root.
    language: str | None  # Of the map's own words: "en" or "zh".
    jobs: int | None  # The most worker processes. By default, one for each usable processor.
    cache: bool  # Whether to read and write the cache, which is the default.
    progress: Progress | None


class DraftOptions(TypedDict, total=False):
    suggestion: int | None  # Take the task from the map's first changes, counting from 1.
    test: str | None  # The shell command. By default, the one that the repository declares.
    skills: Sequence[StrPath]  # Markdown files with instructions for the model.
    test_timeout: float | None  # Seconds for one run of the tests.
    max_steps: int | None  # The model's turns of editing.
    log: Callable[[str], None] | None  # Told each thing that is done, in one line.
