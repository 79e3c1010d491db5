"""Patterns as in .gitignore, matched against one entry at a time, as git matches them."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from cartographer.sources.names import as_text

# Matching takes time that grows as a power of the number of wildcards. Real patterns have few.
MAX_WILDCARDS = 6


class Patterns:
    """An ordered list of patterns, in which the last match decides."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = lines

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Whether the entry itself is selected, or None if no pattern matches it."""
        name = path.rpartition("/")[2]
        for run in self._runs[is_folder]:
            if run.names.fullmatch(name) or run.paths.fullmatch(path):
                return run.selects
        return None

    def covers(self, path: str) -> bool:
        """Whether a file is selected, by itself or through the nearest folder that is named."""
        verdict = self.verdict(path, is_folder=False)
        while verdict is None and (path := path.rpartition("/")[0]):
            verdict = self.verdict(path, is_folder=True)
        return bool(verdict)

    @cached_property
    def _runs(self) -> dict[bool, list["_Run"]]:
        """For files and for folders, the last run first. Tracked files never need them."""
        rules = [rule for line in self._lines if (rule := _parse(line))][::-1]
        for_files = [rule for rule in rules if not rule.folders_only]
        return {False: list(_join(for_files)), True: list(_join(rules))}


class _Rule(NamedTuple):
    expression: str
    selects: bool
    anchored: bool
    folders_only: bool


class _Run(NamedTuple):
    """Neighbouring rules with one verdict, joined so that a long list costs one match."""

    selects: bool
    names: re.Pattern[str]
    paths: re.Pattern[str]


def normalise_patterns(lines: Iterable[str]) -> list[str]:
    """A user's patterns. Shells complete a path as `./path`, which git would never match."""
    return [re.sub(r"^(!?)\./", r"\1/", as_text(line)) for line in lines]


def is_valid(line: str) -> bool:
    return _parse(line) is not None


def _parse(line: str) -> _Rule | None:
    """Nothing for a comment, or for a malformed pattern, which git also passes over."""
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    line = line if line.endswith("\\ ") else line.rstrip(" ")
    glob = line.removeprefix("!").removesuffix("/")
    if not glob or line.startswith("#") or len(re.findall(r"\*+", glob)) > MAX_WILDCARDS:
        return None
    # The library's expressions also match what lies beneath an entry. They are used on whole
    # paths here, so a closing `**` has to spell out the entry that it ends in.
    whole = "/" + glob.removeprefix("/") + ("/*" if glob.endswith("**") else "")
    try:
        expression, _ = GitIgnoreBasicPattern.pattern_to_regex(whole)
        if expression is None:
            return None
        if "[" in glob:  # Only a range, such as `[z-a]`, can make an expression that is invalid.
            re.compile(expression)
    except (ValueError, re.error):
        return None
    if expression == ".":  # The library's shorthand for everything.
        expression = ".+"
    return _Rule(expression, not line.startswith("!"), "/" in glob, line.endswith("/"))


def _join(rules: Iterable[_Rule]) -> Iterator[_Run]:
    for selects, group in groupby(rules, key=lambda rule: rule.selects):
        run = list(group)
        names = "|".join(rule.expression for rule in run if not rule.anchored)
        paths = "|".join(rule.expression for rule in run if rule.anchored)
        yield _Run(selects, re.compile(names), re.compile(paths))
