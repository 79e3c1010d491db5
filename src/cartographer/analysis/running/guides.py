"""The team's own documents for people who work on the code, known by their names."""

from posixpath import basename, dirname, splitext

from cartographer.analysis.codebase import Codebase, is_within
from cartographer.analysis.documents import PROSE_SUFFIXES
from cartographer.frameworks.patterns import matches
from cartographer.records.operations import Guide, GuideKind

_NAMES: dict[GuideKind, tuple[str, ...]] = {
    "contributing": ("contributing", "contribute", "contribution{,s,-guide*}"),
    "development": (
        *("development", "developing", "hacking", "building", "developer{,s,-guide}"),
        "development-guide",
        *("{dev,development,developer,local}-{setup,environment}", "local-development"),
    ),
    "architecture": ("architecture", "architecture-overview", "internals", "design"),
    "glossary": ("glossary", "terminology", "ubiquitous-language"),
    "agents": ("agents", "claude", "gemini", "copilot-instructions"),
}
_FOLDERS = ("", ".github", "{doc,docs,documentation,dev,contributing}{,/*}")
_DEEPEST = 4
_MOST_OF_A_KIND = 2


def find_guides(codebase: Codebase) -> tuple[Guide, ...]:
    """The nearest to the top of each kind. A file of one line only points to another."""
    found: dict[GuideKind, list[str]] = {kind: [] for kind in _NAMES}
    for path in codebase.tree.paths:
        if path.endswith(PROSE_SUFFIXES) and is_within(path, codebase.focus):
            inside = path.removeprefix(codebase.focus).lstrip("/").lower()
            if inside.count("/") < _DEEPEST and matches(dirname(inside), _FOLDERS):
                for kind, names in _NAMES.items():
                    if matches(_title(inside), names) and len(codebase.lines(path)) > 1:
                        found[kind].append(path)
    guides = []
    for kind, paths in found.items():
        least = min((path.count("/") for path in paths), default=0)
        guides += [Guide(kind, p) for p in paths if p.count("/") == least][:_MOST_OF_A_KIND]
    return tuple(guides)


def _title(path: str) -> str:
    stem = splitext(basename(path))[0]
    name = basename(dirname(path)) if stem in ("index", "readme") else stem
    return name.replace("_", "-")
