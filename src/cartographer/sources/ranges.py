"""A range in git's notation into the two sides to compare."""

from pathlib import Path
from typing import NamedTuple

from cartographer.errors import UsageError
from cartographer.sources import git

# Where no remote names its default branch, the first of these that exists is taken for it.
_USUAL_BRANCHES = ("main", "master", "trunk", "develop")
_DEEPEN = "run `git fetch --unshallow`, or set `fetch-depth: 0` in actions/checkout"


class Sides(NamedTuple):
    base: str  # A commit's id.
    head: str = ""  # Empty for the working tree.


def resolve_range(root: Path, revisions: str | None) -> Sides:
    """`A`, `A..B`, `A...B` and `A^!` mean what they do to `git diff`.

    With none, the working tree is compared with its merge base on the default branch.
    """
    _require_history(root)
    if revisions is None:
        return Sides(_merge_base(root, _default_branch(root), "HEAD"))
    if revisions.endswith("^!"):
        head = _commit(root, revisions.removesuffix("^!"))
        if not _find(root, f"{head}^") and not _is_shallow(root):
            raise UsageError(
                f"{revisions[:-2]} is a first commit: it has no parent to compare with"
            )
        return Sides(_commit(root, revisions.removesuffix("!")), head)
    if ".." not in revisions:
        return Sides(_commit(root, revisions))
    dots = "..." if "..." in revisions else ".."
    start, end = (side or "HEAD" for side in revisions.split(dots, maxsplit=1))
    base = _merge_base(root, start, end) if dots == "..." else _commit(root, start)
    return Sides(base, _commit(root, end))


def _require_history(root: Path) -> None:
    try:
        git.program()
    except FileNotFoundError:
        raise UsageError("diff needs git: install it, or add its folder to PATH") from None
    if not git.top_level(root):
        raise UsageError(f"{root} is not in a git repository: run diff in a clone")
    if not git.run(root, "rev-parse", "--git-dir"):
        raise UsageError(f"git cannot read the repository at {root}: `git status` says why")
    if not _find(root, "HEAD"):
        raise UsageError("this branch has no commit to compare with: commit first")


def _default_branch(root: Path) -> str:
    remote = git.main_remote(root)[0]
    on_remote = [f"{remote}/{name}" for name in ("HEAD", *_USUAL_BRANCHES)] if remote else []
    for name in (*on_remote, *_USUAL_BRANCHES):
        if _find(root, name):
            return name
    if _is_shallow(root):
        raise UsageError(f"this shallow clone lacks the default branch: {_DEEPEN}")
    raise UsageError("there is no default branch here: name the base, as in `diff HEAD`")


def _merge_base(root: Path, one: str, other: str) -> str:
    if base := git.run(root, "merge-base", _commit(root, one), _commit(root, other)).strip():
        return base
    if _is_shallow(root):
        raise UsageError(f"this shallow clone lacks the merge base of {one} and {other}: {_DEEPEN}")
    raise UsageError(f"{one} and {other} share no history: compare them as {one}..{other}")


def _commit(root: Path, revision: str) -> str:
    if commit := _find(root, revision):
        return commit
    if _is_shallow(root):
        raise UsageError(f"this shallow clone has no revision {revision!r}: {_DEEPEN}")
    raise UsageError(f"there is no revision {revision!r}: check its spelling, or `git fetch` it")


def _find(root: Path, revision: str) -> str:
    # A leading caret would make git answer with an exclusion instead of a commit.
    if revision.startswith("^") or "\0" in revision:
        return ""
    name = f"{revision}^{{commit}}"
    return git.run(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name).strip()


def _is_shallow(root: Path) -> bool:
    return git.run(root, "rev-parse", "--is-shallow-repository").strip() == "true"
