"""Replays a project's last commits against a committed map, as a team with `--check` would.

    python benchmarks/replay.py CLONE [--commits 60]

The map is written again only when the check fails. Each failure is printed with its reasons, to be
judged by reading. A pass is checked against the text: each link in the map must still lead to a
file, and a name in a link's label must still be in that file.
"""

import argparse
import gc
import re
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt

import cartographer

_REASONS_SHOWN = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--commits", type=int, default=60)
    arguments = parser.parse_args()
    gc.set_threshold(2_000_000)  # As the command does.
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "repo")
        _git(Path(), "clone", "--shared", "--no-checkout", arguments.clone, root)
        history = _git(root, "rev-list", "--first-parent", f"-{arguments.commits + 1}", "HEAD")
        _replay(root, history.split()[::-1])


def _replay(root: Path, commits: list[str]) -> None:
    output = root / "REPLAYED.md"
    failures, misses = 0, set()
    promised: set[tuple[str, str]] = set()
    for number, commit in enumerate(commits):
        _git(root, "checkout", "--force", commit)
        onboarding = cartographer.map_repo(root, model=False, jobs=1)
        reasons = onboarding.check(output)
        if reasons and number:
            failures += 1
            print(number, commit[:10], "stale:", *reasons[:_REASONS_SHOWN], sep="  ", flush=True)
        if reasons:
            onboarding.write(output)
            promised = {link for link in _links(output) if _holds(root, *link)}
        elif untrue := {link for link in promised if not _holds(root, *link)} - misses:
            misses |= untrue
            print(number, commit[:10], "missed:", *sorted(untrue), sep="  ", flush=True)
    print(f"{len(commits) - 1} commits, {failures} failures, {len(misses)} untrue links let pass")


def _links(markdown: Path) -> Iterator[tuple[str, str]]:
    """The file of each link, and the last word of the code in its label."""
    for block in MarkdownIt().enable("table").parse(markdown.read_text(encoding="utf-8")):
        tokens = block.children or []
        for link, label in pairwise(tokens):
            if link.type == "link_open":
                words = re.findall(r"\w+", label.content) if label.type == "code_inline" else []
                yield unquote(str(link.attrs["href"]).partition("#")[0]), words[-1] if words else ""


def _holds(root: Path, path: str, name: str) -> bool:
    file = root / path
    if name.isdigit() or name in path or file.is_dir():
        return file.exists()
    return file.is_file() and name in file.read_text(encoding="utf-8", errors="replace")


def _git(folder: Path, *arguments: str | Path) -> str:
    # A clone may lack its largest files, which a checkout reports and then does without.
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=False)
    return done.stdout.decode()


if __name__ == "__main__":
    main()
