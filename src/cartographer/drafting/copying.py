"""A scratch copy of a working tree, from which nothing leads back to the original.

Ignored files, such as a virtual environment, are copied too. Through a link of either kind, a
test could write to the user's own.
"""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cartographer.errors import OutputError
from cartographer.sources import SourceTree
from cartographer.storage.files import temporary_folder

# The files in which installers and build tools note where the project lies.
_RECORDS_THE_ROOT = re.compile(
    r"""(?x)
    (?:^|/) (?: \.?bin/[^/]+ | \.git/config | pyvenv\.cfg | direct_url\.json | __editable__[^/]+
      | CMakeCache\.txt | Makefile2? | link\.txt | [^/]+\.(?:pth|egg-link|cmake|make|ninja|d) )$
    """
)


@dataclass(frozen=True)
class Copy:
    original: Path
    scratch: Path  # Holds the copy, and files of our own beside it.

    @property
    def root(self) -> Path:
        return self.scratch / "tree" / self.original.name

    @property
    def module_log(self) -> Path:
        """Where each Python process of the tests lists the files of its modules."""
        return self.scratch / "modules"

    @property
    def report(self) -> Path:
        """Where pytest writes the outcome of each test."""
        return self.scratch / "report.xml"

    def relocated(self, text: str) -> str:
        """The text with each path into the original redirected to the copy."""
        return self._mention.sub(lambda _: str(self.root), text)

    @cached_property
    def _mention(self) -> re.Pattern[str]:
        names = {str(self.original)}
        # The shell's name for the folder may pass through a link.
        if (logical := os.environ.get("PWD")) and Path(logical).resolve() == self.original:
            names.add(logical)
        home = Path(os.environ.get("HOME", "~")).resolve()
        if home in self.original.parents:
            inside = self.original.relative_to(home)
            names |= {f"{spelling}/{inside}" for spelling in ("~", "$HOME", "${HOME}")}
        choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return re.compile(rf"(?:(?<![\w.~}}-])|(?<=-[IL]))(?:{choices})(?![\w.-])")


@contextmanager
def scratch_copy(tree: SourceTree) -> Iterator[Copy]:
    temporary = Path(tempfile.gettempdir()).resolve()
    if temporary.is_relative_to(tree.root):
        raise OutputError(f"{temporary} is inside the repository; set TMPDIR to a folder outside")
    with temporary_folder("cartographer-draft-") as scratch:
        copy = Copy(tree.root, scratch)
        try:
            _copy_folder(copy, tree, "")
        except OSError as error:
            raise OutputError(f"cannot copy {error.filename}: {error.strerror}") from error
        yield copy


def _copy_folder(copy: Copy, tree: SourceTree, prefix: str) -> None:
    (copy.root / prefix).mkdir(parents=True)
    for entry in list(os.scandir(copy.original / prefix)):
        path = prefix + entry.name
        if _is_left_out(entry, path):
            continue
        if entry.is_symlink():
            (copy.root / path).symlink_to(_link_target(copy, path))
        elif entry.is_dir():
            _copy_folder(copy, tree, f"{path}/")
        elif entry.is_file():
            shutil.copy2(entry, copy.root / path)
            if path not in tree and _RECORDS_THE_ROOT.search(path):
                _relocate(copy, path)


def _is_left_out(entry: os.DirEntry[str], path: str) -> bool:
    if entry.name == ".git" and not entry.is_dir(follow_symlinks=False):
        return True  # It points at a repository elsewhere, to which git would then write.
    # Bytecode is judged by its source's size and time to the second, so it can mask an edit.
    if entry.name == "__pycache__" and "site-packages" not in path:
        return True
    return not entry.is_symlink() and not os.access(entry, os.R_OK)


def _link_target(copy: Copy, path: str) -> str:
    link = copy.original / path
    target = Path(os.path.realpath(link))
    if target.is_relative_to(copy.original):
        # A relative link still works where the copy is mounted in a container.
        return os.path.relpath(target, link.parent)
    written = link.readlink()
    next_step = Path(os.path.normpath(link.parent / written))
    stays_inside = next_step.is_relative_to(copy.original)
    return os.path.relpath(next_step, link.parent) if stays_inside else str(link.parent / written)


def _relocate(copy: Copy, path: str) -> None:
    file = copy.root / path
    content = file.read_bytes()
    if b"\0" not in content and (moved := copy.relocated(text := os.fsdecode(content))) != text:
        file.unlink()  # It may be read-only.
        file.write_bytes(os.fsencode(moved))
        shutil.copystat(copy.original / path, file)
