"""From git history: the files that change most, those that change together, a commit to copy."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.excerpts import first_sentence
from cartographer.analysis.names import folder_of
from cartographer.records.commits import Commit, Log
from cartographer.records.map import Churn, FirstChange, History, PastChange
from cartographer.wording import Wording

_MOST_SHOWN = 5
# A pair is listed if it shares this many commits, and this share of the less-changed file's.
_LEAST_CO_CHANGES = 3
_LEAST_SHARE = 0.4
# A newcomer can read a commit of this many files at a sitting.
_LARGEST_EXAMPLE = 5
# Counts from fewer commits are mostly chance.
_ENOUGH_COMMITS = 100
_SHORT_ID = 10

_ADDRESS = re.compile(r"<?(?<![^\s<(])[^\s<(@]+@(?!v?\d+(?:\.|\b))[^\s>),]+>?")
_CHORE = re.compile(
    r"(?i)\b(bump|chore|clean ?up|comments?|docs?|format\w*|lint\w*|merge|refactor\w*|release"
    r"|revert|style|typos?|wip)\b"
)
_ADDITION = re.compile(r"(?i)\b(add(ed|s)?|allow|feat|implement|support)\b")


def describe_history(
    codebase: Codebase, log: Log, first_changes: Sequence[FirstChange], words: Wording
) -> History:
    changes = [
        sorted(file for file in commit.files if file in codebase.subject) for commit in log.changes
    ]
    counts = Counter(file for files in changes for file in files)
    co_changes = Counter(pair for files in changes for pair in combinations(files, 2))
    together = (
        Churn(pair, count)
        for pair, count in co_changes.items()
        if count >= max(_LEAST_CO_CHANGES, _LEAST_SHARE * min(counts[file] for file in pair))
    )
    return History(
        commits=len(log.commits),
        note=_note(log, words),
        busiest=_most_frequent([Churn((file,), count) for file, count in counts.items()]),
        together=_most_frequent(list(together)),
        example=_example(codebase, log, first_changes[0].file if first_changes else ""),
    )


def _most_frequent(churns: list[Churn]) -> tuple[Churn, ...]:
    return tuple(sorted(churns, key=lambda churn: (-churn.commits, churn.files))[:_MOST_SHOWN])


def _example(codebase: Codebase, log: Log, place: str) -> PastChange | None:
    """A small commit that did real work, near the first change and with a test if possible."""

    def preference(commit: Commit) -> tuple[bool, ...]:
        roles = {codebase.files[file].role for file in commit.files if file in codebase.files}
        return (
            not _CHORE.search(commit.subject),
            folder_of(place) in map(folder_of, commit.files),
            "test" in roles,
            place in commit.files,
            bool(_ADDITION.search(commit.subject)),
        )

    existing = set(codebase.tree.paths)
    small = (
        commit
        for commit in log.commits
        if len(commit.files) <= _LARGEST_EXAMPLE
        and existing.issuperset(commit.files)
        and not codebase.subject.keys().isdisjoint(commit.files)
    )
    # Among equals this takes the first, which is the newest.
    if best := max(small, key=preference, default=None):
        return PastChange(
            best.id[:_SHORT_ID], first_sentence(_ADDRESS.sub("…", best.subject)), best.files
        )
    return None


def _note(log: Log, words: Wording) -> str:
    count = len(log.commits)
    if log.is_shallow and count < _ENOUGH_COMMITS:
        return words.say(
            "This clone is too shallow to show much. `git fetch --unshallow` gets its history."
        )
    if not log.commits:
        return words.say("There is no history to read: git is missing, or knows no change here.")
    if log.is_cut or log.is_shallow:
        return words.count(count, "From the newest commit.", "From the newest {n} commits.")
    return words.count(count, "From {n} commit.", "From {n} commits.")
