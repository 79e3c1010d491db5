"""The newest commits, with the files that each changed."""

from pathlib import Path

from cartographer.records.commits import Commit, Log
from cartographer.sources import git

# Enough for a year or more of most projects, and read in about a second in the largest.
_MOST_COMMITS = 1000
# Only names are compared, so git needs no file's content and runs no driver or filter on any.
_LOG = (
    *("log", "-z", "--name-only", "--no-merges", "--no-renames", "--relative", "--no-ext-diff"),
    *("--no-textconv", "--no-notes", "--no-color", "--encoding=UTF-8"),
    "--format=%x00%x00%H %P%x00%s",
)


def read_log(root: Path, most: int = _MOST_COMMITS) -> Log:
    """Empty if there is no git, no repository or no commit."""
    if not git.top_level(root):
        return Log()
    # No path is empty, so only the start of a commit has this many separators in a row.
    records = git.run(root, *_LOG, f"--max-count={most}").split("\0\0\0")
    commits = []
    for record in filter(None, (record.strip("\0") for record in records)):
        ids, subject, *files = [*record.split("\0"), ""]
        commit, *parents = ids.split()
        # A commit with no parent, as the oldest of a shallow clone is, seems to add every file.
        if parents and any(files):
            files[0] = files[0].removeprefix("\n")
            commits.append(Commit(commit, subject, tuple(filter(None, files))))
    is_shallow = git.run(root, "rev-parse", "--is-shallow-repository").strip() == "true"
    return Log(tuple(commits), is_shallow, is_cut=len(records) >= most)
