"""Scores `where` on short tasks: a commit's subject against the source files that it changed.

    python benchmarks/commits.py ~/src/gin ~/src/jsoup --commits 40

Each commit's parent is indexed, in a temporary clone, so the answer cannot see the change.
"""

import re
import subprocess
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import cartographer
from cartographer.sources.history import read_log

RANKS = (1, 3, 5)
# A commit that changes more is a sweep, whose subject names no place.
MOST_FILES = 3
LEAST_WORDS = 3
CHORE = re.compile(r"(?i)\b(bump|release|typos?|lint|chore|revert|merge|docs?|javadoc|style)\b")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, help="git working trees")
    parser.add_argument("--commits", type=int, default=40, help="how many of each to score")
    options = parser.parse_args()
    for repository in options.repositories:
        hits = []
        for subject, changed, index in islice(samples(repository), options.commits):
            found = [place.file for place in index.where(subject, limit=max(RANKS)).places]
            hits.append({rank: not changed.isdisjoint(found[:rank]) for rank in RANKS})
        scores = (f"top{rank}={mean(hit[rank] for hit in hits):.3f}" for rank in RANKS if hits)
        print(repository.name, f"commits={len(hits)}", *scores)


def samples(repository: Path) -> Iterator[tuple[str, set[str], cartographer.Index]]:
    """From the newest on: a subject, the source files that changed, and the parent's index."""
    with TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "--quiet", "--", repository, folder], check=True)
        source = {listing.file for listing in cartographer.map_repo(folder).files}
        for commit in read_log(Path(folder)).commits:
            changed = source.intersection(commit.files)
            is_task = len(commit.subject.split()) >= LEAST_WORDS and not CHORE.search(
                commit.subject
            )
            if not is_task or not 1 <= len(changed) <= MOST_FILES:
                continue
            subprocess.run(["git", "-C", folder, "checkout", "-q", f"{commit.id}^"], check=True)
            # Nothing can find a file that does not exist yet.
            if changed := {path for path in changed if Path(folder, path).exists()}:
                yield commit.subject, changed, cartographer.index_repo(folder)


if __name__ == "__main__":
    main()
