"""Cache keys, which change with their inputs and with the code that computed the value."""

import os
import sys
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

import msgspec

_PACKAGE = Path(__file__).parent.parent
# A wheel has the templates inside the package, and a checkout has them beside `src`.
_CHECKOUT_TEMPLATES = _PACKAGE.parent.parent / "templates"
# The libraries whose version can change a result. Every grammar's name starts with the first.
_LIBRARIES = (
    "tree_sitter",
    "chardet",
    "docutils",
    "inflection",
    "javaproperties",
    "jinja2",
    "json5",
    "markdown_it",
    "markupsafe",
    "msgspec",
    "numpy",
    "pathspec",
    "pygments",
    "pyyaml",
    "tomli",
)


def key_of(*parts: object) -> bytes:
    """A digest of any values that msgspec can encode."""
    return sha256(msgspec.msgpack.encode(parts)).digest()


@cache
def fingerprint(*stages: str) -> bytes:
    """A digest of these parts of cartographer, or of all of it, and of the libraries beneath."""
    paths = [_PACKAGE / stage for stage in stages] or [_PACKAGE, _CHECKOUT_TEMPLATES]
    digests = [_digest(str(path)) for path in paths if path.is_dir()]
    return key_of(sys.version, _library_versions(), digests)


@cache
def _digest(folder: str) -> bytes:
    """Every run pays for this, and with `Path` objects it would take three times as long."""
    parts = {}
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_file():
                with open(entry, "rb", buffering=0) as file:  # noqa: PTH123
                    parts[entry.name] = file.read()
            elif entry.is_dir() and entry.name != "__pycache__":
                parts[entry.name] = _digest(entry.path)
    return key_of(sorted(parts.items()))


@cache
def _library_versions() -> list[str]:
    """Names such as `jinja2-3.1.6.dist-info`. Asking importlib.metadata costs ten times as much."""
    specs = (find_spec(library) for library in _LIBRARIES)
    homes = {Path(spec.origin).parent.parent for spec in specs if spec and spec.origin}
    names = (entry.name.lower() for home in homes for entry in home.glob("*-info"))
    return sorted(name for name in names if name.startswith(_LIBRARIES))
