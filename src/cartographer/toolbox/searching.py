"""A search of the repository's text, for what the index does not hold."""

from collections.abc import Callable, Mapping

from cartographer.analysis.readable import is_readable
from cartographer.errors import UsageError
from cartographer.records.files import AUXILIARY, Tree

# Together these keep a result within what one turn can hold.
_MOST_FILES = 12
_MOST_LINES_IN_A_FILE = 4
_LONGEST_ROW = 200
_MOST_OTHER_FILES = 20

Rows = Callable[[str], Mapping[int, str]]
"""Gives a file's lines by number, redacted and as the model is to see them."""


def search_text(tree: Tree, rows_of: Rows, text: str, under: str = "") -> str:
    """The lines that hold a text, whatever its case, in the files whose path holds `under`."""
    wanted = text.strip().casefold()
    if not wanted:
        raise UsageError("the text to search for is empty")
    paths = [path for path in tree.paths if under.removeprefix("./") in path and is_readable(path)]
    paths.sort(key=lambda path: bool(AUXILIARY.search(path)))
    results: list[str] = []
    others: list[str] = []
    for path in paths:
        if wanted not in tree.read(path).casefold():
            continue
        # Only redacted text can match. Otherwise a search could confirm a guess at a secret.
        rows = [row for row in rows_of(path).values() if wanted in row.casefold()]
        if rows and len(results) < _MOST_FILES:
            results.append(_listed(path, rows))
        elif rows:
            others.append(path)
        if len(others) == _MOST_OTHER_FILES:
            others.append("and perhaps more")
            break
    if others:
        results.append(f"Also in: {', '.join(others)}")
    return "\n\n".join(results) or "No file holds that text."


def _listed(path: str, rows: list[str]) -> str:
    shown = [row[:_LONGEST_ROW] for row in rows[:_MOST_LINES_IN_A_FILE]]
    rest = len(rows) - len(shown)
    return "\n".join([f"{path}:", *shown, *[f"[and {rest} more lines]"] * bool(rest)])
