"""The commands that a project states itself, in its guides, its task runners and its CI."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from posixpath import dirname
from typing import NamedTuple

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.documents import find_readme, read_document
from cartographer.analysis.running.tools import Meaning, meaning_of, tasks_in, works_in
from cartographer.manifests import shell
from cartographer.manifests.instructions import Script, scripts_in_document, scripts_in_workflow
from cartographer.manifests.reader import ManifestReader, join
from cartographer.records.operations import Guide

_LONGEST_DOCUMENT = 60_000
_LONGEST_COMMAND = 160
_MOST_WORKFLOWS = 6
# A placeholder, a variable, or more of the shell than a plain command.
_NOT_PLAIN = re.compile(r"[<>$|;&`(){}\\]|\.\.\.(?<!/\.\.\.)|path/to|\b(?:your|my)[-_]", re.I)
_PLACEHOLDER = re.compile(r"[/=][A-Z]+_[A-Z_]+\b")
# Such a command suits a release, one test or a report, and not a first day.
_SPECIAL = re.compile(
    r"--(?:no-dev|only|prod|omit|global|shard|watch|help|version|system|user|doc\b|no-run|cov)"
    r"|\s-(?:g|k|run|Dtest|bench|coverprofile)\b|\s-P|\s--\s|::|=production"
)
_OTHER_TOPIC = re.compile(
    r"deploy|production|releas|upgrad|updating|troubleshoot|windows|documentation|\bdocs\b"
    r"|translat|benchmark|e2e|end-to-end|lint|publish",
    re.I,
)
_CI = re.compile(r"(?:\.github/workflows/.*(?:test|ci|build|main|check).*|\.gitlab-ci)\.ya?ml")


class Source(IntEnum):
    """How well a command is likely to suit a newcomer, the best first."""

    GUIDE = 0
    README = 1
    MENTION = 2  # In a sentence, or in notes for coding agents.
    TASK = 3
    CI = 4
    MANIFEST = 5


class Candidate(NamedTuple):
    text: str
    folder: str
    meaning: Meaning
    source: Source
    file: str
    line: int


class Stated:
    def __init__(self, codebase: Codebase, folders: Sequence[str]) -> None:
        """`folders` are those of the main packages, where a command may be meant to run."""
        self._codebase, self._folders = codebase, folders
        self._reader = ManifestReader(codebase.tree)

    def candidates(self, guides: Sequence[Guide]) -> Iterator[Candidate]:
        codebase, reader = self._codebase, self._reader
        homes = list(dict.fromkeys([codebase.focus, *self._folders]))
        documents = {find_readme(codebase, folder)[0]: Source.README for folder in homes}
        for guide in guides:
            if guide.kind in ("contributing", "development", "agents"):
                documents[guide.file] = Source.MENTION if guide.kind == "agents" else Source.GUIDE
        for path, source in documents.items():
            text = read_document(codebase.tree, path)[:_LONGEST_DOCUMENT]
            yield from self._in_scripts(list(scripts_in_document(path, text)), source)
        for folder in homes:
            for text, path, line in tasks_in(reader, folder):
                if meaning := meaning_of(text.split()):
                    yield Candidate(text, folder, meaning, Source.TASK, path, line)
            yield from self._migrations_in(join(folder, "Procfile"))
        workflows = [p for p in codebase.tree.paths if p.startswith(".git") and _CI.fullmatch(p)]
        for path in workflows[:_MOST_WORKFLOWS]:
            for script in scripts_in_workflow(reader, path):
                yield from self._in_scripts([script], Source.CI)

    def _migrations_in(self, procfile: str) -> Iterator[Candidate]:
        """Its release phase, or what a process does before it starts."""
        lines = enumerate(self._reader.text(procfile).split("\n"), start=1)
        steps = [(n, step) for n, line in lines for step in line.partition(":")[2].split(";")]
        found = self._in_scripts([Script(procfile, dirname(procfile), steps)], Source.CI)
        return (each for each in found if each.meaning.role == "migrate")

    def _in_scripts(self, scripts: Sequence[Script], source: Source) -> Iterator[Candidate]:
        last = ""  # A guide's next block often goes on where the last one left off.
        hints: dict[str, list[str]] = {}
        for script in scripts:
            if not script.lines or _OTHER_TOPIC.search(script.headings):
                continue
            if script.is_inline and (named := join("", script.lines[0][1])) in self._projects:
                hints[script.headings] = [named]  # As in "from the `backend` folder".
                continue
            entered = None
            hinted = [] if script.is_inline else hints.get(script.headings, [])
            for line, text in _commands(script):
                words = shell.split(text)
                if words[:1] == ["cd"]:
                    last = entered = self._entered(entered or script.folder, words[-1])
                elif not _SPECIAL.search(text) and (meaning := meaning_of(words)):
                    stated = [*hinted, script.folder, last, ""] if entered is None else [entered]
                    guessed = () if source is Source.CI or entered else self._folders
                    for folder in (*stated[: 1 if source is Source.CI else None], *guessed):
                        if self._works(folder, words, meaning):
                            rank = max(source, Source.MENTION) if script.is_inline else source
                            yield Candidate(text, folder, meaning, rank, script.file, line)
                            break

    def _works(self, folder: str, words: Sequence[str], meaning: Meaning) -> bool:
        is_project = folder in self._projects or folder == self._codebase.focus
        return is_project and works_in(self._reader, folder, words, meaning)

    def _entered(self, folder: str, target: str) -> str:
        """A folder that is not in the repository is its clone, as in `cd shop` or `cd shop/web`."""
        places = (join(folder, target), join("", target), join("", target.partition("/")[2]))
        return next(filter(self._directories.__contains__, places), "")

    @cached_property
    def _projects(self) -> frozenset[str]:
        return frozenset(package.folder for package in self._codebase.graph.packages)

    @cached_property
    def _directories(self) -> frozenset[str]:
        return frozenset(map(dirname, self._codebase.tree.paths))


def _commands(script: Script) -> Iterator[tuple[int, str]]:
    for line, text in script.lines:
        for part in map(str.strip, text.split("&&")):
            is_plain = not (_NOT_PLAIN.search(part) or _PLACEHOLDER.search(part))
            if len(part) <= _LONGEST_COMMAND and is_plain:
                yield line, " ".join(part.split())
