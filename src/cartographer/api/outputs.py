"""Files that a map is written to. What a person wrote is replaced only with `force`."""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cartographer import rendering
from cartographer.api.options import StrPath
from cartographer.errors import OutputError, UsageError
from cartographer.rendering.structure import END, START
from cartographer.storage.files import write_atomically

_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")
# Version 0.1.0 wrote Markdown without markers. This is such a map, up to its last line.
_UNMARKED_MAP = re.compile(
    r"(?:^|(?<=^\ufeff))<!-- cartographer:structure (?s:.*?)\n"
    r"(?:## (?:About this map|关于本地图)\s+[^\r\n]+(?:\s+- .+ \([\d,]+\): `[^\r\n]+)*"
    r"|This map was shortened to fit\.|受篇幅限制，本地图有所删减。)"  # noqa: RUF001
)
# CodeTour looks for tours in these folders of a workspace.
_TOUR_WORKSPACE = re.compile(r"(.*/)(?:\.tours|\.github/tours|\.vscode)/")


def validate_outputs(
    paths: Sequence[StrPath], *, link: str, budget: int | None, writing: bool, force: bool
) -> None:
    """Report a bad output or option now, and not after the work of making the map."""
    rendering.Options(link=link, budget=budget)
    outputs = [Output(path, root=None) for path in paths]
    if budget and outputs and all(output.format != "markdown" for output in outputs):
        raise UsageError("a budget applies to Markdown, and no output ends in .md")
    if writing:
        for output in outputs:
            output.ensure_writable(force=force)


class Output:
    """One destination, and what it holds now."""

    def __init__(self, path: StrPath, root: Path | None) -> None:
        self._name = Path(path)
        suffix = self._name.suffix.lower()
        if suffix not in rendering.FORMATS:
            known = ", ".join(rendering.FORMATS)
            raise UsageError(f"cannot tell the format of {self._name}; end it in one of {known}")
        self.format = rendering.FORMATS[suffix]
        with self._as_output_error("write"):
            self.file = Path(os.path.realpath(self._name))
        if root and _leaves_by_link(self._name, root):
            raise OutputError(f"cannot write {self._name}: a link leads out of the repository")
        self._root = root
        self._existing = self._read()
        self._region = self._find_region() if self.format == "markdown" else None

    @property
    def base(self) -> Path:
        """The folder from which the output's relative paths start: for a tour, the workspace."""
        if self.format == "tour":
            if self._root and self.file.is_relative_to(self._root):
                return self._root
            if found := _TOUR_WORKSPACE.match(self.file.as_posix()):
                return Path(found[1])
        return self.file.parent

    @property
    def is_nested(self) -> bool:
        """Whether the map follows other text in its file."""
        before = self._existing[: self._region.start] if self._existing and self._region else ""
        return bool(before.removeprefix("\ufeff").strip())

    def written_map(self) -> str | None:
        """The marked region, or else the whole file. None if there is no file."""
        return self._existing[self._region] if self._existing and self._region else self._existing

    def ensure_writable(self, *, force: bool) -> None:
        folder = next(parent for parent in self.file.parents if os.path.lexists(parent))
        if not folder.is_dir():
            raise OutputError(f"cannot write {self._name}: {folder} is not a folder")
        places = [folder] if self._existing is None else [folder, self.file]
        if not all(os.access(place, os.W_OK) for place in places):
            raise OutputError(f"cannot write {self._name}: Permission denied")
        text = (self._existing or "").strip()
        if self.format == "markdown":
            is_replaceable = self._region is not None
            advice = f", or mark a region with {START} and {END}"
        else:
            is_replaceable, advice = rendering.is_ours(text), ""
        if text and not (force or is_replaceable):
            raise OutputError(f"{self._name} is not a map; replace it with --force{advice}")

    def write(self, text: str) -> None:
        if self._existing and self._region:
            newline = "\r\n" if "\r\n" in self._existing[self._region] else "\n"
            region = text.removesuffix("\n").replace("\n", newline)
            before, after = (
                self._existing[: self._region.start],
                self._existing[self._region.stop :],
            )
            text = before + region + after
            # Notes inside a map from 0.1.0 cannot be told from its own text.
            if not self._existing.startswith(START, self._region.start):
                self._save(self.file.with_name(f"{self.file.name}.0.1.0.bak"), self._existing)
        if text != self._existing:
            self._save(self.file, text)

    def _save(self, file: Path, text: str) -> None:
        with self._as_output_error("write"):
            write_atomically(file, text.encode(errors="surrogateescape"))

    def _read(self) -> str | None:
        with self._as_output_error("read"):
            try:
                mode = self.file.stat().st_mode
            except (FileNotFoundError, NotADirectoryError):
                return None
            if not stat.S_ISREG(mode):
                raise OutputError(f"cannot write {self._name}: it is not a regular file")
            # The bytes around a region must survive whatever their encoding.
            return self.file.read_bytes().decode(errors="surrogateescape")

    def _find_region(self) -> slice | None:
        """Where the map is, with its markers."""
        text = self._existing or ""
        markers = list(_markers(text))
        if not markers:
            unmarked = _UNMARKED_MAP.search(text)
            return slice(*unmarked.span()) if unmarked else None
        if [marker for marker, _ in markers] != [START, END]:
            raise OutputError(f"{self._name} needs one {START} line, then one {END} line")
        (_, start), (_, end) = markers
        return slice(start, end + len(END))

    @contextmanager
    def _as_output_error(self, action: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OutputError(f"cannot {action} {self._name}: {error.strerror}") from error


def _markers(text: str) -> Iterator[tuple[str, int]]:
    """Each marker with its offset. One inside a code block is only an example."""
    fence = ""
    for line in re.finditer(r".+\n?", text):
        content = line[0].removeprefix("\ufeff").rstrip()
        if fence:
            if content.lstrip().startswith(fence) and not content.strip(" " + fence[0]):
                fence = ""
        elif opening := _FENCE.match(content):
            fence = opening[1]
        elif content in (START, END):
            yield content, text.index(content, line.start())


def _leaves_by_link(path: Path, root: Path) -> bool:
    """Whether a link in the repository, which is untrusted, would send the output elsewhere."""
    path = path.absolute()
    links = (part for part in (path, *path.parents) if os.path.islink(part))  # noqa: PTH114
    return any(_is_within(link.parent, root) and not _is_within(link, root) for link in links)


def _is_within(path: Path, root: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(root)
