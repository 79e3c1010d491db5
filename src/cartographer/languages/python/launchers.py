"""The programs, servers and workers that manifests and deployment files start."""

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from posixpath import basename, dirname

from cartographer.languages.python.imports import ImportFinder
from cartographer.languages.python.manifests import Project
from cartographer.languages.python.modules import INIT, is_namespace
from cartographer.languages.python.shipping import ASIDE
from cartographer.manifests.reader import ManifestReader, join
from cartographer.records.files import folders_above
from cartographer.records.layout import EntryKind, Launcher

_DEPLOYMENT = re.compile(r"Procfile|Dockerfile(?:\.\w+)?|[\w-]++\.[Dd]ockerfile")
_DOCKER_START = re.compile(r"^[ \t]*(?:CMD|ENTRYPOINT)[ \t]+(.*)", re.MULTILINE | re.IGNORECASE)
_PROCESS = re.compile(r"^(?!release:)[\w-]+:(.*)", re.MULTILINE)
_REFERENCE = re.compile(r"\s*([\w.]+)\s*(?::\s*([\w.]+))?")
_SERVED = re.compile(r"[\w.]+:[^\W\d][\w.]*(?:\(\))?|[\w.]*wsgi")
_SERVERS = {"gunicorn", "uvicorn", "hypercorn", "daphne", "granian", "waitress-serve"}
_SCRIPT_SERVERS = {"fastapi", "streamlit", "chainlit"}


class LauncherFinder:
    def __init__(self, reader: ManifestReader, imports: ImportFinder, paths: Sequence[str]) -> None:
        self._reader = reader
        self._imports = imports
        self._paths = frozenset(paths)

    def declared_by(self, project: Project) -> Iterator[Launcher]:
        for name, (reference, manifest) in project.entry_points.items():
            yield from self._launch("program", name, manifest, reference)
        for path, manifest in project.scripts.items():
            if path in self._paths:
                yield Launcher("program", basename(path), path, manifest=manifest)

    def implied_by(self, project: Project, paths: Sequence[str]) -> Iterator[Launcher]:
        """What each `__main__.py`, Procfile and Dockerfile among these files starts."""
        for path in paths:
            name = path.rpartition("/")[2]
            if name == "__main__.py" and path in self._paths:
                yield Launcher("program", self._main_command(project, path), path)
            elif _DEPLOYMENT.fullmatch(name) and not ASIDE.search(path):
                for words in _command_lines(path, self._reader.code(path)):
                    yield from islice(self._started_by(path, words), 1)

    def _main_command(self, project: Project, path: str) -> str:
        """Uses the shortest dotted name that reaches the package from the project's folder."""
        for above in folders_above(dirname(path)):
            name = dirname(path).removeprefix(above).strip("/").replace("/", ".")
            if self._imports.locate(project.path(INIT), f"{name}.__main__") == path:
                return f"python -m {shlex.quote(name)}"
        return f"python {shlex.quote(dirname(path) or '.')}"

    def _started_by(self, manifest: str, words: list[str]) -> Iterator[Launcher]:
        """A launcher's name keeps only the words that pick the code, never the other options."""
        for position, word in enumerate(words):
            program, rest = basename(word), words[position + 1 :]
            if program in _SERVERS:
                for served in filter(_SERVED.fullmatch, rest):
                    reference = served if ":" in served else f"{served}:application"
                    yield from self._launch(
                        "application", f"{program} {served}", manifest, reference
                    )
            elif program == "celery" and (app := _option(rest, "-A", "--app")):
                for reference in (f"{app}.celery", app, ":".join(app.rsplit(".", 1))):
                    yield from self._launch("worker", f"celery -A {app}", manifest, reference)
            elif word == "-m" and rest:
                for reference in (f"{rest[0]}.__main__", rest[0]):
                    yield from self._launch("program", f"python -m {rest[0]}", manifest, reference)
            elif word.endswith(".py") and words[position - 1] not in ("-c", "--config"):
                yield from self._scripts(manifest, word, _SCRIPT_SERVERS.intersection(words))

    def _scripts(self, manifest: str, word: str, servers: set[str]) -> Iterator[Launcher]:
        """An image copies the code elsewhere, so an absolute path's first folders are not ours."""
        kind: EntryKind = "application" if servers else "program"
        runner = f"{min(servers)} run" if servers else "python"
        parts = word.split("/")
        for folder in folders_above(manifest):
            for start in range(len(parts) if word.startswith("/") else 1):
                if (path := join(folder, *parts[start:])) in self._paths:
                    yield Launcher(kind, f"{runner} {shlex.quote(path)}", path, manifest=manifest)

    def _launch(self, kind: EntryKind, name: str, manifest: str, reference: str) -> list[Launcher]:
        """The launcher for `module:attribute`, if the module is in the repository."""
        match = _REFERENCE.match(reference)
        key = match and self._imports.locate(manifest, match[1])
        if not match or not key or is_namespace(key):
            return []
        return [Launcher(kind, name, key, match[2] or "", manifest)]


def _command_lines(path: str, text: str) -> list[list[str]]:
    if basename(path) == "Procfile":
        lines = _PROCESS.findall(text)
    else:
        # ENTRYPOINT and CMD make one command between them.
        lines = [" ".join(_DOCKER_START.findall(text.replace("\\\n", " ")))]
    # Earlier commands on a line, such as migrations, only prepare for the last.
    commands = (re.split(r";|&&", line.rstrip("; "))[-1] for line in lines)
    # Dropping the punctuation gives the same words for the shell form, JSON and `sh -c "..."`.
    return [re.findall(r"[^\s\"',\[\]=]+", command) for command in commands]


def _option(words: list[str], *names: str) -> str:
    return next((value for name, value in pairwise(words) if name in names), "")
