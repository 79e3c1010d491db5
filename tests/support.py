"""Helpers that the tests share."""

import re
from pathlib import Path
from textwrap import dedent


def files_of(fixture):
    """A whole repository in one string: a line `--- path` starts each file."""
    parts = re.split(r"^--- (.+)\n", dedent(fixture), flags=re.MULTILINE)[1:]
    return dict(zip(parts[::2], parts[1::2], strict=True))


def write_repo(folder, fixture):
    for name, text in files_of(fixture).items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="")
    return Path(folder)
