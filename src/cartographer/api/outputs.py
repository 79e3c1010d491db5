"""Files that a map is written to. Nothing that a person wrote is lost without being asked for."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from cartographer import rendering
from cartographer.api.options import StrPath
from cartographer.errors import OutputError, UsageError

_START = "<!-- cartographer:start -->"
_END = "<!-- cartographer:end -->"
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")


def vet_outputs(
    paths: Sequence[StrPath], *, link: str, budget: int | None, writing: bool, force: bool
) -> None:
    """Raise at once what writing a map would raise only after the work of making it."""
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
        with self._explaining("write"):
            self.file = Path(os.path.realpath(self._name))
        if root and _leaves_by_link(self._name, root):
            raise OutputError(f"cannot write {self._name}: a link leads out of the repository")
        self._existing = self._read()
        self._region = self._find_region() if self.format == "markdown" else None

    @property
    def has_region(self) -> bool:
        return self._region is not None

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
        if text and not (force or self._region or rendering.is_ours(text)):
            markers = f", or mark a region with {_START} and {_END}" * (self.format == "markdown")
            raise OutputError(f"{self._name} is not a map; replace it with --force{markers}")

    def write(self, text: str) -> None:
        if self._existing and self._region:
            before, after = (
                self._existing[: self._region.start],
                self._existing[self._region.stop :],
            )
            text = before + text.replace("\n", "\r\n" if before.endswith("\r\n") else "\n") + after
        if text != self._existing:
            with self._explaining("write"):
                _replace_atomically(self.file, text.encode(errors="surrogateescape"))

    def _read(self) -> str | None:
        with self._explaining("read"):
            if not self.file.exists():
                return None
            if not self.file.is_file():
                raise OutputError(f"cannot write {self._name}: it is not a regular file")
            # The bytes around a region must survive whatever their encoding.
            return self.file.read_bytes().decode(errors="surrogateescape")

    def _find_region(self) -> slice | None:
        markers = list(_marker_lines(self._existing or ""))
        if not markers:
            return None
        if [marker for marker, _ in markers] != [_START, _END]:
            raise OutputError(f"{self._name} needs one {_START} line, then one {_END} line")
        (_, start), (_, end) = markers
        return slice(start.end(), end.start())

    @contextmanager
    def _explaining(self, action: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OutputError(f"cannot {action} {self._name}: {error.strerror}") from error


def _marker_lines(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each marker with its line. One inside a code block is only an example."""
    fence = ""
    for line in re.finditer(r".+\n?", text):
        content = line[0].removeprefix("\ufeff").rstrip()
        if fence:
            if content.lstrip().startswith(fence) and not content.strip(" " + fence[0]):
                fence = ""
        elif opening := _FENCE.match(content):
            fence = opening[1]
        elif content in (_START, _END):
            yield content, line


def _leaves_by_link(path: Path, root: Path) -> bool:
    """Whether a link in the repository, which is untrusted, would send the output elsewhere."""
    path = path.absolute()
    links = (part for part in (path, *path.parents) if os.path.islink(part))  # noqa: PTH114
    return any(_is_within(link.parent, root) and not _is_within(link, root) for link in links)


def _is_within(path: Path, root: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(root)


def _replace_atomically(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".cartographer-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            with suppress(FileNotFoundError):
                shutil.copymode(file, draft)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
