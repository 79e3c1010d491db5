"""What a project shows to its users, in its README, guides, examples and tests."""

import posixpath
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.documents import PROSE_SUFFIXES, read_document, read_readme
from cartographer.analysis.scoring import lexicon
from cartographer.manifests import shell

# A name counts only where it is written as code, since many are also ordinary words.
_NAME_IN_CODE = re.compile(r"\b(?:(?<=[.`@<(])\w+|\w++(?=[(`<{]|::|\.\w))")
_NAME_CALLED = re.compile(r"\b\w+(?=\(|::)|(?<=\s@)\w+$", re.MULTILINE)
# The shares hardly change beyond this many files of a kind, and reading them all is slow.
_SAMPLE_FILES = 40
_SAMPLE_CHARACTERS = 10_000


class Mentions:
    """How often documents, examples and tests name a symbol. Get it from `codebase.shared`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self.readme = read_readme(codebase, codebase.focus)

    def weight(self, name: str) -> float:
        """How widely a name is written as code: up to 1 for each of the four kinds of text."""
        return self._weights.get(name, 0)

    @cached_property
    def calls_in_readme(self) -> Mapping[str, int]:
        """Each name that the README calls, in order, with the offset of its first call."""
        calls: dict[str, int] = {}
        for call in _NAME_CALLED.finditer(self.readme):
            calls.setdefault(call[0], call.start())
        return calls

    @cached_property
    def scripts(self) -> Mapping[str, Sequence[str]]:
        """The source files that the README gives to an interpreter, with each such command."""
        interpreters = lexicon("entry_points.interpreters")
        subject, folder = self._codebase.subject, self._codebase.focus
        lines = self.readme.replace("`", "\n").splitlines()
        typed = (line.strip("$\\ ") for line in lines if not interpreters.isdisjoint(line.split()))
        scripts = defaultdict(list)
        for runner, *words in (c for line in typed for c in shell.commands_in(shell.split(line))):
            paths = (posixpath.join(folder, word.removeprefix("./")) for word in words)
            file = next((path for path in paths if path in subject), None)
            if file and runner in interpreters:
                scripts[file].append(f"{runner} {shlex.quote(file)}")
        return dict(scripts)

    @cached_property
    def _weights(self) -> dict[str, float]:
        tree, titles = self._codebase.tree, lexicon("entry_points.guides")
        documents = (path for path in tree.paths if path.endswith(PROSE_SUFFIXES))
        guides = [path for path in documents if any(title in path.lower() for title in titles)]
        weights: dict[str, float] = defaultdict(float)
        for texts in (
            [self.readme],
            [read_document(tree, path) for path in _sample(guides)],
            self._code("example"),
            self._code("test"),
        ):
            for name, files in Counter(chain.from_iterable(map(_names_in_code, texts))).items():
                weights[name] += files / len(texts)
        return weights

    def _code(self, role: str) -> list[str]:
        files = self._codebase.graph.files
        paths = [file.path for file in files if file.role == role and file.lines]
        return [self._codebase.tree.read(path) for path in _sample(paths)]


def _names_in_code(text: str) -> set[str]:
    # Most words are repeats, which need no search.
    words = set(text[:_SAMPLE_CHARACTERS].split())
    return set(_NAME_IN_CODE.findall(" ".join(words)))


def _sample(items: Sequence[str]) -> Sequence[str]:
    return items[:: len(items) // _SAMPLE_FILES + 1]
