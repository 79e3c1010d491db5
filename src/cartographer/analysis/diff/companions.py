"""Files that usually change with the touched ones, and were left alone."""

from collections import Counter
from collections.abc import Container, Sequence

from cartographer.records.commits import Log
from cartographer.records.diff import Companion
from cartographer.wording import Wording

_LEAST_COMMITS = 3
_LEAST_SHARE = 0.6


def untouched_companions(
    log: Log, paths: Sequence[str], existing: Container[str], words: Wording
) -> list[Companion]:
    touched = set(paths)
    commits: Counter[str] = Counter()
    together: Counter[tuple[str, str]] = Counter()
    for commit in log.changes:
        own = touched.intersection(commit.files)
        others = [file for file in commit.files if file not in touched and file in existing]
        commits.update(own)
        together.update((path, other) for path in own for other in others)
    found: dict[str, Companion] = {}
    for path, other in sorted(
        together, key=lambda pair: (-together[pair] / commits[pair[0]], pair)
    ):
        count = together[path, other]
        if count >= max(_LEAST_COMMITS, _LEAST_SHARE * commits[path]):
            reason = words.say(
                "It changed in {count} of the last {total} commits to `{file}`.",
                count=count,
                total=commits[path],
                file=path,
            )
            found.setdefault(other, Companion(other, reason))
    return list(found.values())
