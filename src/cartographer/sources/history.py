"""The newest commits, with the files that each changed."""

from pathlib import Path

from cartographer.records.commits import Commit, Log
from cartographer.sources import git

# Enough for a year or more of most projects, and read in about a second in the largest.
_MOST_COMMITS = 1000
# Only names are compared, so git needs no file's content and runs no driver or filter on any. A
# commit with no parent, as the oldest of a shallow clone is, would seem to change every file.
_LOG = (
    *("-c", "log.showRoot=false"),
    *("log", "-z", "--name-only", "--no-merges", "--no-renames", "--relative", "--no-ext-diff"),
    *("--no-textconv", "--no-notes", "--no-color", "--encoding=UTF-8"),
    "--format=%x00%x00%H%x00%s",
)


def read_log(root: Path, start: str = "HEAD") -> Log:
    """Empty if there is no git, no repository or no commit."""
    if not git.top_level(root):
        return Log()
    # No path is empty, so only the start of a commit has this many separators in a row.
    records = git.run(root, *_LOG, f"--max-count={_MOST_COMMITS}", start, "--").split("\0\0\0")
    commits = []
    for record in filter(None, (record.strip("\0") for record in records)):
        heading, _, files = record.partition("\0\n")
        commit, _, subject = heading.partition("\0")
        if files:
            commits.append(Commit(commit, subject, tuple(files.split("\0"))))
    is_shallow = git.run(root, "rev-parse", "--is-shallow-repository").strip() == "true"
    return Log(tuple(commits), is_shallow, is_cut=len(records) >= _MOST_COMMITS)
