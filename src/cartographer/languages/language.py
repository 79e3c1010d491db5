"""What each language's folder provides."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from cartographer.records.facts import Facts
from cartographer.records.files import Role, Tree
from cartographer.records.layout import Layout


@dataclass(frozen=True)
class Language:
    """A folder's `LANGUAGE`. Languages that share one, as C and C++ do, can link to each other.

    The folder's `grammar.py` has the function `lower`, and its `layout.py` has `survey`. Each is
    imported on first use, since workers need only the one and the main process only the other.
    """

    package: str
    # Declarations of the standard containers, written in the language itself.
    prelude: Path | None = None
    # Matches import statements, so that a file can be outlined without parsing the rest.
    # Even the first line has a break before it, since a search finds `\n` much faster than `^`.
    import_statement: re.Pattern[str] | None = None
    # A word in each import statement. The search for them stops after its last use.
    import_keyword: str = ""
    # Paths whose role the language's own tools take from their name. The first match wins.
    roles: dict[Role, re.Pattern[str]] = field(default_factory=dict)
    # Generated files that only repeat others, of which the map needs nothing but the imports.
    repeats: re.Pattern[str] | None = None
    # The file that makes its folder an importable package.
    package_marker: str = ""
    # Whether each file is compiled by itself, against headers. Such code can be linked in slices.
    compiles_separately: bool = False

    def lower(self, suffix: str, text: str) -> Facts:
        """A file's facts, which may depend on nothing but its suffix and text."""
        facts: Facts = import_module(f"{self.package}.grammar").lower(suffix, text)
        return facts

    def survey(self, tree: Tree, paths: Sequence[str]) -> Layout:
        """Read the manifests. `paths` are those of this language's files."""
        layout: Layout = import_module(f"{self.package}.layout").survey(tree, paths)
        return layout

    def role_of(self, path: str) -> Role | None:
        return next((role for role, pattern in self.roles.items() if pattern.search(path)), None)

    def outline(self, text: str) -> str:
        """The import statements alone, each without its indentation and on its own line number."""
        if self.import_statement is None:
            return text
        text = f"\n{text}"
        kept: list[str] = []
        position, last = 1, text.rfind(self.import_keyword)
        for match in self.import_statement.finditer(text):
            code, end = match[0].lstrip(), match.end()
            kept += ("\n" * text.count("\n", position, end - len(code)) or " " * bool(kept), code)
            position = end
            if position > last:
                break
        return "".join(kept) + "\n"
