"""What each framework's calls, decorators, bases, members and file places mean, as data.

A framework is one TOML file, in the folder of its language. A repository may add its own.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path

import msgspec
import tomli

from cartographer.frameworks.patterns import PatternTable, expand, matches_path
from cartographer.frameworks.rules import Framework

OWN_FOLDER = ".cartographer/frameworks/"
_ANY_LANGUAGE = "common"
_LONGEST_TEXT = 2_000


@cache
def built_in(folder: str) -> tuple[Framework, ...]:
    """The frameworks of the languages that share a folder, such as `jvm`, then the common ones."""
    folders = (Path(__file__).with_name(name) for name in (folder, _ANY_LANGUAGE))
    files = [file for each in folders for file in sorted(each.glob("*.toml"))]
    documents = (tomli.loads(file.read_bytes().decode()) for file in files)
    return tuple(msgspec.convert(document, Framework) for document in documents)


def parse(text: str) -> Framework:
    """Read an untrusted framework file. Raises `ValueError`, with the place of the fault."""
    document = tomli.loads(text)
    _check_lengths({key: value for key, value in document.items() if key != "example"})
    return msgspec.convert(document, Framework)


def _check_lengths(value: object) -> None:
    """A pattern's cost grows faster than its length."""
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        raise ValueError(f"{value[:20]!r}… is longer than {_LONGEST_TEXT:,} characters")
    if isinstance(value, dict):
        _check_lengths([*value, *value.values()])
    for item in value if isinstance(value, list) else ():
        _check_lengths(item)


def in_use(
    frameworks: Sequence[Framework], modules: Collection[str], paths: Sequence[str]
) -> Iterator[Framework]:
    """Those that apply to a repository with these imports and files."""
    table = PatternTable((name, each) for each in frameworks for name in expand(each.imports))
    imported = {each for module in modules for each in table.matching(module)}
    listing = "\n".join(paths)
    for framework in frameworks:
        is_unconditional = not framework.imports and not framework.files
        if is_unconditional or framework in imported or _has_file(framework, paths, listing):
            yield framework


def _has_file(framework: Framework, paths: Sequence[str], listing: str) -> bool:
    # A test for a literal piece rules out nearly every path, at a fraction of the cost.
    for pattern in expand(framework.files):
        piece = max(pattern.split("*"), key=len)
        candidates = (path for path in paths if piece in path) if piece in listing else ()
        if any(matches_path(path, pattern) for path in candidates):
            return True
    return False
