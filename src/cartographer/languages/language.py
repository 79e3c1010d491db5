"""What each language's folder provides."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cartographer.records.facts import Facts
from cartographer.records.files import Role, Tree
from cartographer.records.layout import Layout


@dataclass(frozen=True)
class Language:
    """A folder's `LANGUAGE`. Languages that share one, as C and C++ do, can link to each other.

    Only workers call `lower`, and only the main process `survey`, so each imports its own modules.
    """

    # Turns a file's suffix and text into facts. The result may depend on nothing else.
    lower: Callable[[str, str], Facts]
    # Reads the manifests. It is given the tree and the paths of this language's files.
    survey: Callable[[Tree, Sequence[str]], Layout]
    # Declarations of the standard containers, written in the language itself.
    prelude: Path | None = None
    # Matches import statements, so that a file can be outlined without parsing the rest.
    # Even the first line has a break before it, since a search finds `\n` much faster than `^`.
    import_statement: re.Pattern[str] | None = None
    # A word in each import statement. The search for them stops after its last use.
    import_keyword: str = ""
    # Paths whose role the language's own tools take from their name. The first match wins.
    roles: dict[Role, re.Pattern[str]] = field(default_factory=dict)
    # The file that makes its folder an importable package.
    package_marker: str = ""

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
