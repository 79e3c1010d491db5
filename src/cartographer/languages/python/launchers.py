"""The programs, servers and workers that manifests and command lines start."""

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import pairwise
from posixpath import basename, dirname

from cartographer.languages.launching import paths_meant_by
from cartographer.languages.python.imports import ImportFinder
from cartographer.languages.python.manifests import Project
from cartographer.languages.python.modules import INIT, is_namespace
from cartographer.manifests.reader import join
from cartographer.records.files import folders_above
from cartographer.records.layout import EntryKind, Launcher

_REFERENCE = re.compile(r"\s*([\w.]+)\s*(?::\s*([\w.]+))?")
_SERVED = re.compile(r"[\w.]+:[^\W\d][\w.]*(?:\(\))?|[\w.]*wsgi")
_SERVERS = {"gunicorn", "uvicorn", "hypercorn", "daphne", "granian", "waitress-serve"}
_SCRIPT_SERVERS = {"fastapi", "streamlit", "chainlit"}


class LauncherFinder:
    def __init__(self, imports: ImportFinder, paths: Sequence[str]) -> None:
        self._imports = imports
        self._paths = frozenset(paths)

    def declared_by(self, project: Project, members: Sequence[str]) -> Iterator[Launcher]:
        """A project's commands and scripts, and each `__main__.py` among its files."""
        for name, (reference, manifest) in project.entry_points.items():
            for key, attribute in self._locate(manifest, reference):
                yield Launcher("program", name, key, attribute, manifest)
        for path, manifest in project.scripts.items():
            if path in self._paths:
                yield Launcher("program", basename(path), path, manifest=manifest)
        for path in members:
            if path.rpartition("/")[2] == "__main__.py" and path in self._paths:
                yield Launcher("program", self._main_command(project, path), path)

    def launched_by(self, command: Sequence[str], folder: str) -> Iterator[Launcher]:
        """A launcher's name keeps only the words that pick the code, never the other options."""
        words = [part for word in command for part in word.split("=")]
        for kind, name, reference in _references(words):
            for key, attribute in self._locate(join(folder, "__main__.py"), reference):
                yield Launcher(kind, name, key, attribute)
        server = min(_SCRIPT_SERVERS.intersection(map(basename, words)), default="")
        for before, word in pairwise(words):
            if word.endswith(".py") and before not in ("-c", "--config"):
                for path in filter(self._paths.__contains__, paths_meant_by(word, folder)):
                    name = f"{f'{server} run' if server else 'python'} {shlex.quote(path)}"
                    yield Launcher("application" if server else "program", name, path)

    def _main_command(self, project: Project, path: str) -> str:
        """Uses the shortest dotted name that reaches the package from the project's folder."""
        for above in folders_above(dirname(path)):
            name = dirname(path).removeprefix(above).strip("/").replace("/", ".")
            if self._imports.locate(project.path(INIT), f"{name}.__main__") == path:
                return f"python -m {shlex.quote(name)}"
        return f"python {shlex.quote(dirname(path) or '.')}"

    def _locate(self, importer: str, reference: str) -> Iterator[tuple[str, str]]:
        """The key and the attribute of `module:attribute`, if the module is in the repository."""
        match = _REFERENCE.match(reference)
        if match and (key := self._imports.locate(importer, match[1])) and not is_namespace(key):
            yield key, match[2] or ""


def _references(words: Sequence[str]) -> Iterator[tuple[EntryKind, str, str]]:
    """The kind, the name and the `module:attribute` of whatever a command may start."""
    for position, word in enumerate(words):
        program, rest = basename(word), words[position + 1 :]
        if program in _SERVERS:
            for served in filter(_SERVED.fullmatch, rest):
                reference = served if ":" in served else f"{served}:application"
                yield "application", f"{program} {served}", reference
        elif program == "celery":
            for app in (value for option, value in pairwise(rest) if option in ("-A", "--app")):
                for reference in (f"{app}.celery", app, ":".join(app.rsplit(".", 1))):
                    yield "worker", f"celery -A {app}", reference
        elif word == "-m" and rest:
            for reference in (f"{rest[0]}.__main__", rest[0]):
                yield "program", f"python -m {rest[0]}", reference
