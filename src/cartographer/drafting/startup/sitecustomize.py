"""Runs first in each Python process of the test command, and redirects its imports to the copy.

An editable install leads to the user's own tree, by a `.pth` file or by an import hook. This file
runs in the project's interpreter, which may be old, so it uses only the standard library.
"""

from __future__ import annotations

import atexit
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

_ORIGINAL = os.environ.get("CARTOGRAPHER_ORIGINAL", "")
_COPY = os.environ.get("CARTOGRAPHER_COPY", "")
_MODULE_LOG = os.environ.get("CARTOGRAPHER_MODULE_LOG", "")


class _Redirection:
    """Asks the other finders, and corrects an answer that lies in the original."""

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        path = path and [_moved(folder) for folder in path]
        for finder in sys.meta_path[sys.meta_path.index(cls) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec and spec.has_location and spec.origin and _moved(spec.origin) != spec.origin:
                return spec_from_file_location(name, _moved(spec.origin))
            if spec:
                return spec
        return None


def _moved(path: str) -> str:
    real = os.path.realpath(path)
    return _COPY + real[len(_ORIGINAL) :] if f"{real}/".startswith(f"{_ORIGINAL}/") else path


def _log_modules() -> None:
    """Write down where each module came from, so that the redirection need not be trusted."""
    # Asking a lazy module for an attribute would load it.
    modules = [module for module in list(sys.modules.values()) if type(module) is ModuleType]
    files = [vars(module).get("__file__") for module in modules]
    lines = [f"{os.path.realpath(file)}\n" for file in files if isinstance(file, str)]
    with Path(_MODULE_LOG).open("ab") as log:
        log.write(os.fsencode("".join(lines)))


def _run_shadowed_hook() -> None:
    """The installation may have a file of this name too."""
    rest = [folder for folder in sys.path if Path(folder) != Path(__file__).parent]
    spec = PathFinder.find_spec(__name__, rest)
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if _ORIGINAL and _COPY and _MODULE_LOG:
    sys.path[:] = map(_moved, sys.path)
    sys.meta_path.insert(0, _Redirection)
    atexit.register(_log_modules)
_run_shadowed_hook()
