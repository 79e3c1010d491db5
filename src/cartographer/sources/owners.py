"""Who owns which files, by the CODEOWNERS file of GitHub or GitLab."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cartographer.sources import git
from cartographer.sources.patterns import Patterns

# In the order in which the forges look.
_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
# GitLab's heading: `^[Name][approvals] @default-owner`.
_SECTION = re.compile(r"\^?\[[^\]]+\](?:\[\d+\])?(?=\s|$)")
_WORD = re.compile(r"(?:\\.|\S)+")


class _Rule(NamedTuple):
    pattern: str
    patterns: Patterns
    owners: Sequence[str]

    def applies_to(self, path: str) -> bool:
        # Unlike in .gitignore, `docs/*` does not reach into the folders in docs.
        if self.pattern.endswith("/*"):
            return bool(self.patterns.verdict(path, is_folder=False))
        return self.patterns.covers(path)


def read_owners(root: Path, commit: str, paths: Sequence[str]) -> dict[str, list[str]]:
    """Each owner's paths. A forge asks the owners that the base names, so `commit` is the base."""
    texts = (git.run(root, "cat-file", "blob", f"{commit}:{place}") for place in _PLACES)
    sections = list(_sections(next(filter(None, texts), "")))
    prefix = root.relative_to(git.top_level(root) or root)
    owned: dict[str, list[str]] = {}
    for path in paths:
        whole = (prefix / path).as_posix()
        # In each section, the last rule that applies decides.
        deciding = (
            next((r for r in rules[::-1] if r.applies_to(whole)), None) for rules in sections
        )
        for owner in dict.fromkeys(owner for rule in deciding if rule for owner in rule.owners):
            owned.setdefault(owner, []).append(path)
    return owned


def _sections(text: str) -> Iterator[list[_Rule]]:
    rules: list[_Rule] = []
    defaults: list[str] = []
    for line in map(str.strip, text.removeprefix("\ufeff").splitlines()):
        if heading := _SECTION.match(line):
            yield rules
            rules, defaults = [], _words(line[heading.end() :])
        elif words := _words(line):
            rules.append(_Rule(words[0], Patterns(words[:1]), words[1:] or defaults))
    yield rules


def _words(line: str) -> list[str]:
    words: list[str] = _WORD.findall(line)
    return words[: next((n for n, word in enumerate(words) if word.startswith("#")), len(words))]
