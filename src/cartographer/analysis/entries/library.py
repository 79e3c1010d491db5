"""Tells a library from a program, and lists a library's main exported names."""

from collections.abc import Sequence

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.documents import words_typed_after
from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.entries.interface import is_aside, last_part
from cartographer.analysis.entries.mentions import Mentions
from cartographer.analysis.entries.programs import is_incidental
from cartographer.analysis.reach import Reach

_LEAST_SHARE_OF_REACH = 0.4


def arranged(codebase: Codebase, chosen: Sequence[Entry], names: Sequence[Entry]) -> list[Entry]:
    """A library starts at its best name and adds its other main `names`. A program is unchanged."""
    best = next((entry for entry in chosen if entry.kind == "api"), None)
    if best is None:
        return list(chosen)
    place = chosen.index(best)
    if not all(_is_optional(codebase, program, best) for program in chosen[:place]):
        return list(chosen)
    # A README often shows one name alone, which leaves all the others far behind in score.
    share = codebase.shared(Reach).share
    least = _LEAST_SHARE_OF_REACH * share([best.symbol])
    wide = [e for e in names if share([e.symbol]) > least and not is_aside(e.symbol)]
    listed = [*chosen[place:], *(entry for entry in wide if entry not in chosen)]
    listed[1:1] = chosen[:place]
    # A demonstration's `main` matters less than any of them.
    return sorted(listed, key=is_incidental)


def _is_optional(codebase: Codebase, program: Entry, export: Entry) -> bool:
    """Whether a program only comes with the library that exports a name."""
    if program.kind != "program":
        return False
    share, mentions = codebase.shared(Reach).share, codebase.shared(Mentions)
    if is_incidental(program) and share(program.symbols) < share([export.symbol]):
        return True
    first_call = mentions.calls_in_readme.get(last_part(export.name))
    if first_call is None or program.basis == "documented":
        return False
    opening = mentions.readme[:first_call]
    return not (program.is_declared and words_typed_after(program.name, opening))
