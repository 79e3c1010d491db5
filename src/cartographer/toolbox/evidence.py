"""What a model was shown, against which its citations and the names in its prose are checked.

It is read back from the very text that was sent, so a line that was trimmed away never counts.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from cartographer.analysis.codebase import TYPES, Codebase, grouped
from cartographer.records.graph import Symbol
from cartographer.records.map import Place
from cartographer.toolbox.reading import ending_in, numbered

_NUMBERED_LINE = re.compile(r"^ *(\d+)  (.*)$", re.MULTILINE)
_CODE = re.compile(r"`([^`]+)`")
# These are ASCII so that a name ends where Chinese text begins, with no space between.
_NAME = re.compile(r"\b[A-Za-z_]\w*", re.ASCII)
_UNMARKED_NAME = re.compile(r"\b[A-Za-z]\w*_\w+|\b_\w+|\b[A-Za-z]\w*(?=\(\))", re.ASCII)
_MEMBER = re.compile(r"\b([A-Za-z_]\w*)(?=(?:\.|::)([A-Za-z_]\w*))", re.ASCII)
_FILE = re.compile(r"(?<![\w./-])([\w./-]+\.([A-Za-z]\w*))(?::(\d{1,9}))?", re.ASCII)
_LINE = re.compile(r"\blines? (\d{1,9})\b", re.IGNORECASE)
_LINK = re.compile(r"\w://[\w\[]|\bwww\.\w|\w@[\w-]+\.\w|\b(?:mailto|javascript|command):\S", re.I)
_MARKUP = re.compile(r"<[A-Za-z/!][^<>]*>|\]\(|!\[")
# Code words that claim nothing about a repository.
_LITERALS = {"None", "True", "False", "true", "false", "null", "nil", "undefined", "self", "this"}
_PRODUCT = re.compile(r"(?<![`/])\b[A-Z][a-z]+\.js\b")  # Such as Node.js, which is no file.


class Evidence:
    def __init__(self, codebase: Codebase, seen: str) -> None:
        self._codebase = codebase
        self._seen = seen
        self._words = set(_NAME.findall(seen)) | _LITERALS
        self._rows = {(number, text.strip()) for number, text in _NUMBERED_LINE.findall(seen)}

    def faults(self, prose: str, citations: Sequence[Place]) -> list[str]:
        """Everything in a passage that cannot be confirmed, in words for the model."""
        faults = [
            f"{place.file}:{place.line} is not a line that you were shown"
            for place in citations
            if not self.confirm(place)
        ]
        faults += [
            f"line {line} was not shown in any file that you cite"
            for line in _LINE.findall(prose)
            if not any(self.confirm(Place(place.file, int(line))) for place in citations)
        ]
        if not citations:
            faults.append("it cites no line")
        if _LINK.search(prose) or _MARKUP.search(_CODE.sub("", prose)) or "```" in prose:
            faults.append("it must be plain text, without links, markup or blocks of code")
        return list(dict.fromkeys([*faults, *self._file_faults(prose), *self._name_faults(prose)]))

    def confirm(self, place: Place) -> Place | None:
        """The place with its full path, if it is in the index and was listed or quoted."""
        path = place.file.strip().removeprefix("./")
        files = [path] if path in self._codebase.files else ending_in(path, self._codebase.files)
        shown = [file for file in files if self._was_shown(file, place.line)]
        return Place(shown[0], place.line) if len(shown) == 1 else None

    def _was_shown(self, file: str, line: int) -> bool:
        if file not in self._seen or not 1 <= line <= len(self._codebase.lines(file)):
            return False
        if re.search(rf"(?<![\w/.-]){re.escape(file)}:{line}\b", self._seen):
            return True
        row = numbered(self._codebase, file, line, line).get(line, "")
        number, _, text = row.partition("  ")
        return (number, text.strip()) in self._rows

    def _file_faults(self, prose: str) -> Iterator[str]:
        for path, suffix, line in _FILE.findall(_PRODUCT.sub("", prose)):
            if line and not self.confirm(Place(path, int(line))):
                yield f"{path}:{line} is not a line that you were shown"
            elif (suffix in self._suffixes or "/" in path) and not self._mentions(path):
                yield f"{path} is not a file that you were shown"

    def _name_faults(self, prose: str) -> Iterator[str]:
        names = _NAME.findall(" ".join(_CODE.findall(prose))) + _UNMARKED_NAME.findall(prose)
        yield from (
            f"`{name}` is in nothing you were shown" for name in names if name not in self._words
        )
        for owner, member in _MEMBER.findall(prose):
            types = self._types.get(owner, ())
            is_plausible = self._mentions(f"{owner}.{member}") or not types
            if not is_plausible and not any(self._holds(each, member) for each in types):
                yield f"`{owner}` has no `{member}`"

    def _mentions(self, text: str) -> bool:
        return bool(re.search(rf"(?<![\w-]){re.escape(text)}(?!\w)", self._seen))

    def _holds(self, owner: Symbol, member: str) -> bool:
        """Whether a type or a base has the member. Fields are not symbols, so its text is read."""
        family = [owner]
        for each in family:
            methods = {
                method.name.rpartition(".")[2] for method in self._codebase.members_of[each.id]
            }
            body = "\n".join(self._codebase.lines(each.file)[each.line - 1 : each.end_line])
            if member in methods or re.search(rf"\b{member}\b(?![ ]*\()", body):
                return True
            bases = (self._codebase.symbols[base] for base in each.bases)
            family += [base for base in bases if base not in family]
        return False

    @cached_property
    def _suffixes(self) -> set[str]:
        return {path.rpartition(".")[2] for path in self._codebase.files} | {"md", "toml", "yaml"}

    @cached_property
    def _types(self) -> dict[str, list[Symbol]]:
        types = (symbol for symbol in self._codebase.graph.symbols if symbol.kind in TYPES)
        return grouped(types, lambda symbol: symbol.name.rpartition(".")[2])
