"""The map's prose, in which `backticks` mark code and all else is plain text."""

import re
from collections.abc import Iterator

from cartographer.records.graph import MODULE
from cartographer.wording.characters import printable

# Documentation in reStructuredText marks code with two backticks.
_CODE = re.compile(r"(``?)([^`]+)\1")


def spans(prose: str) -> Iterator[tuple[str, bool]]:
    """Each stretch of the prose, on one line, and whether it is code."""
    parts = _CODE.split(one_line(prose))
    for index, part in enumerate(parts):
        is_delimiter = index % 3 == 1
        if part and not is_delimiter:
            yield part, index % 3 == 2


def plain(prose: str) -> str:
    return "".join(text for text, _ in spans(prose))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def base_name(file: str) -> str:
    return file.rpartition("/")[2]


def symbol_name(file: str, symbol: str) -> str:
    """What to call a symbol. A file's top-level code goes by the file's name."""
    return base_name(file) if symbol in (MODULE, "") else symbol


def short_names(files: list[str]) -> dict[str, str]:
    """The shortest ending of each path that tells it from the others."""
    return {file: short_name(file, files) for file in files}


def short_name(file: str, files: list[str]) -> str:
    parts = file.split("/")
    # These names only say that the file stands for its folder.
    stands_for_folder = parts[-1].partition(".")[0] in ("__init__", "index", "mod", "base")
    for length in range(1 + stands_for_folder, len(parts)):
        ending = "/".join(parts[-length:])
        if not any(other != file and f"/{other}".endswith(f"/{ending}") for other in files):
            return ending
    return file
