"""Checks a passage's citations and claims against what a model was shown, and against the index.

What was shown is read back from the very text that was sent, so a trimmed line never counts.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cartographer.analysis.codebase import Codebase
from cartographer.records.map import Place
from cartographer.toolbox.claims import NAME, Claims
from cartographer.toolbox.lookup import Lookup, member_access
from cartographer.toolbox.reading import files_named, numbered

_NUMBERED_LINE = re.compile(r"^ *(\d+)  (.*)$", re.MULTILINE)
_RECEIVERS = ("self", "this", "cls")


class Evidence:
    def __init__(self, codebase: Codebase, seen: str) -> None:
        self._codebase = codebase
        self._lookup = codebase.shared(Lookup)
        self._seen = seen
        self._rows = {(number, text.strip()) for number, text in _NUMBERED_LINE.findall(seen)}

    def faults(self, prose: str, citations: Sequence[Place]) -> list[str]:
        """Everything in a passage that cannot be confirmed, in words for the model."""
        faults = [_unseen_line(place) for place in citations if not self.confirm(place)]
        if not citations:
            faults.append("it cites no line")
        return [*faults, *self.claim_faults(prose, citations)]

    def claim_faults(self, prose: str, citations: Sequence[Place] = ()) -> list[str]:
        """The same for the words alone. All of a cited file supports them."""
        claims = Claims(prose)
        files = dict.fromkeys(place.file for place in filter(None, map(self.confirm, citations)))
        support = "\n".join([self._seen, *map(self._codebase.text, files)])
        faults = [
            *self._safety_faults(claims),
            *self._place_faults(claims, list(files), support),
            *self._name_faults(claims, support),
            *self._chain_faults(claims, support),
        ]
        return list(dict.fromkeys(faults))

    def confirm(self, place: Place) -> Place | None:
        """The place with its full path, if it is in the repository and was listed or quoted."""
        found = (Place(file, place.line) for file in files_named(self._codebase, place.file))
        shown = [each for each in found if self._was_listed(each) or self.was_quoted(each)]
        return shown[0] if len(shown) == 1 else None

    def was_quoted(self, place: Place) -> bool:
        """Whether the model has read the line itself, and not only its address."""
        if not self._is_in_a_seen_file(place):
            return False
        row = numbered(self._codebase, place.file, place.line, place.line).get(place.line, "")
        number, _, text = row.partition("  ")
        return (number, text.strip()) in self._rows

    def _was_listed(self, place: Place) -> bool:
        address = rf"(?<![\w/.-]){re.escape(place.file)}:{place.line}\b"
        return self._is_in_a_seen_file(place) and bool(re.search(address, self._seen))

    def _is_in_a_seen_file(self, place: Place) -> bool:
        return place.file in self._seen and 1 <= place.line <= len(self._codebase.lines(place.file))

    def _safety_faults(self, claims: Claims) -> Iterator[str]:
        if not claims.is_plain_text:
            yield "it must be plain text, without links, markup or blocks of code"
        # A comment in the repository could ask for this, so the material is no excuse.
        if claims.runs_a_download:
            yield "it must not tell the reader to download or pipe a script"

    def _place_faults(self, claims: Claims, cited: Sequence[str], support: str) -> Iterator[str]:
        for number in claims.lines:
            if not any(self.confirm(Place(file, number)) for file in cited):
                yield f"line {number} was not shown in any file that you cite"
        lookup = self._lookup
        for path, line in claims.paths():
            if line is not None:
                if not self.confirm(Place(path, line)):
                    yield _unseen_line(Place(path, line))
            elif not (_mentions(support, path) or lookup.has_path(path) or lookup.has_route(path)):
                yield f"{path} is not a file, a folder or a route of the repository"

    def _name_faults(self, claims: Claims, support: str) -> Iterator[str]:
        words = set(NAME.findall(support))
        for name in claims.names:
            # Prose may put a name in the plural.
            forms = (name, name.removesuffix("s"))
            if not any(form in words or self._lookup.has_name(form) for form in forms):
                yield f"`{name}` is in nothing you were shown, nor in the index"
        for text in [*claims.literals, *claims.commands()]:
            if not _mentions(support, text):
                yield f"`{text}` is in nothing you were shown"

    def _chain_faults(self, claims: Claims, support: str) -> Iterator[str]:
        lookup = self._lookup
        for chain, parts in claims.chains():
            if _mentions(support, chain) or lookup.has_path(chain):
                continue
            for owner, member in pairwise(parts):
                if self._is_member(owner, member, support):
                    continue
                if lookup.is_type(owner):
                    yield f"`{owner}` has no `{member}`"
                elif lookup.has_suffix(parts[-1]):
                    yield f"{chain} is not a file of the repository"
                else:
                    yield f"`{chain}` is in nothing you were shown, nor in the index"

    def _is_member(self, owner: str, member: str, support: str) -> bool:
        if owner in _RECEIVERS and _mentions(support, member):
            return True
        is_shown = member_access(owner, member).search(support)
        return bool(is_shown) or self._lookup.has_member(owner, member)


def _mentions(support: str, text: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(text)}(?![\w-])", support))


def _unseen_line(place: Place) -> str:
    return f"{place.file}:{place.line} is not a line that you were shown"
