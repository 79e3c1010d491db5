"""The symbols whose code differs. Moves, comments and reformatting are left out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from posixpath import basename
from typing import NamedTuple

from cartographer.analysis.codebase import grouped
from cartographer.analysis.diff.sides import Side
from cartographer.analysis.testing.mentions import identifiers
from cartographer.records.diff import Change
from cartographer.records.files import GUEST_ROLES
from cartographer.records.graph import Symbol
from cartographer.records.tokens import Token

# Namesakes in two files are one symbol, moved and edited, if they share this much of their code.
_SAME_SYMBOL = 0.6
_PARAMETER_NAME = re.compile(r"(\{\*?|/:)\w*")

_Code = tuple[tuple[str, str, int], ...]


class Version(NamedTuple):
    """A symbol on one side, with its own code: that of the symbols inside it is theirs."""

    symbol: Symbol
    code: _Code
    imports: tuple[str, ...]

    @property
    def words(self) -> Counter[str]:
        return Counter(text for text, _, _ in self.code)


class Edit(NamedTuple):
    old: Version | None
    new: Version | None

    @property
    def change(self) -> Change:
        return "changed" if self.old and self.new else "added" if self.new else "removed"

    @property
    def symbol(self) -> Symbol:
        version = self.new or self.old
        assert version
        return version.symbol


def edited_symbols(base: Side, head: Side, paths: Sequence[str]) -> list[Edit]:
    staying = set(base.codebase.tree.paths).intersection(head.codebase.tree.paths)
    edits = [edit for path in paths for edit in _edits_in(base, head, path, path in staying)]
    removed = [edit.old for edit in edits if edit.old and not edit.new]
    added = [edit.new for edit in edits if edit.new and not edit.old]
    edits = [*(edit for edit in edits if edit.old and edit.new), *_without_moves(removed, added)]
    # Imports follow from the code that uses them, so they count only where nothing else changed.
    busy = {v.symbol.file for edit in edits if not _is_only_imports(edit) for v in edit if v}
    busy |= {version.symbol.file for version in (*removed, *added)}
    return [edit for edit in edits if not (_is_only_imports(edit) and edit.symbol.file in busy)]


def vocabulary(edits: Iterable[Edit]) -> set[str]:
    """The words of the edited symbols on either side, those in strings included."""
    versions = (version for edit in edits for version in edit if version)
    return set(identifiers(" ".join(token for version in versions for token in version.words)))


def shape(name: str) -> str:
    """A route's path, or a handler that is named after one, without its parameters' names."""
    return _PARAMETER_NAME.sub(r"\1", name)


def _edits_in(base: Side, head: Side, path: str, stays: bool) -> Iterator[Edit]:
    # A formatter may move a token to a line that belongs to another symbol.
    is_in_both = _is_own(base, path) and _is_own(head, path)
    if is_in_both and _code(base.tokens(path)) == _code(head.tokens(path)):
        return
    # A file may enter or leave the graph while it stays, as a template does with its links.
    if stays and not is_in_both:
        yield from (Edit(top, top) for top in _versions(head, path)[:1])
        return
    # Overloads and anonymous functions are numbered by their order, so ids would pair them badly.
    before, after = (
        grouped(_versions(side, path), lambda version: shape(version.symbol.name))
        for side in (base, head)
    )
    for name in dict.fromkeys([*after, *before]):
        old, new = list(before[name]), []
        for version in after[name]:
            if same := next((each for each in old if _is_same(each, version)), None):
                old.remove(same)
            else:
                new.append(version)
        for version in new:
            former = max(old, key=lambda each: _similarity(each, version), default=None)
            if former:
                old.remove(former)
            yield Edit(former, version)
        yield from (Edit(version, None) for version in old)


def _without_moves(removed: Sequence[Version], added: Sequence[Version]) -> Iterator[Edit]:
    gone = {version.symbol.id: version for version in removed}
    by_code = grouped(removed, lambda version: (version.symbol.name, version.code))
    by_name = grouped(removed, _name_across_files)
    for version in added:
        twins = by_code[version.symbol.name, version.code]
        if twins:
            gone.pop(twins.pop().symbol.id, None)
            continue
        namesakes = (
            each for each in by_name[_name_across_files(version)] if each.symbol.id in gone
        )
        former = next(
            (each for each in namesakes if _similarity(each, version) >= _SAME_SYMBOL), None
        )
        yield Edit(gone.pop(former.symbol.id) if former else None, version)
    yield from (Edit(version, None) for version in gone.values())


def _versions(side: Side, path: str) -> list[Version]:
    if not _is_own(side, path):
        return []
    symbols = side.codebase.symbols_in[path]
    holder: dict[int, str] = {}
    for symbol in sorted(symbols[1:], key=lambda each: each.line - each.end_line):
        holder |= dict.fromkeys(range(symbol.line, symbol.end_line + 1), symbol.id)
    own = grouped(side.tokens(path), lambda token: holder.get(token.line, symbols[0].id))
    return [
        Version(
            symbol,
            _code(token for token in own[symbol.id] if not token.is_import),
            tuple(sorted(t.text for t in own[symbol.id] if t.is_import and t.text not in "()")),
        )
        for symbol in symbols
    ]


def _is_own(side: Side, path: str) -> bool:
    file = side.codebase.files.get(path)
    return file is not None and file.role not in GUEST_ROLES


def _code(tokens: Iterable[Token]) -> _Code:
    tokens = list(tokens)
    top = min((token.depth for token in tokens), default=0)
    return tuple((token.text, token.parent, token.depth - top) for token in tokens)


def _is_same(old: Version, new: Version) -> bool:
    has_same_text = bool(old.symbol.digest) and old.symbol.digest == new.symbol.digest
    return has_same_text or (old.code, old.imports) == (new.code, new.imports)


def _is_only_imports(edit: Edit) -> bool:
    return bool(edit.old and edit.new and edit.old.code == edit.new.code) and (
        edit.symbol.kind == "module"
    )


def _similarity(old: Version, new: Version) -> float:
    return 2 * (old.words & new.words).total() / (len(old.code) + len(new.code) or 1)


def _name_across_files(version: Version) -> str:
    symbol = version.symbol
    return basename(symbol.file) if symbol.kind == "module" else symbol.name
