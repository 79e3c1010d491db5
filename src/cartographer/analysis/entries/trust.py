"""How surely the evidence for a program marks a way in that the project's users take."""

import re
from collections.abc import Container, Sequence

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.reach import Reach
from cartographer.records.graph import Call, Exit

DECLARED = 1.0  # By a manifest, or as an application that serves handlers.
_CONVENTIONAL = 0.5  # A server's callable, or start-up code in a file or folder named to be run.
_INCIDENTAL = 0.1  # A side tool, or start-up code for a demonstration or for debugging.

# A file that nothing imports, and that runs this much of the project, is no demonstration.
_MOST_OF_THE_CODE = 0.5
# Beside declared programs, another matters only if it reaches this many times as much as they do.
_OVERLOOKED = 2
# A server's callable that reaches less than this share of what the best one does is a mere part.
_LEAST_SHARE_OF_GATEWAY = 0.5

_NAMED_TO_RUN = re.compile(
    r"(?:^|/)_*(?:app|cli|run|serve|server|manage|index|program)_*\.\w+$"
    r"|(?:(?<![a-z])main|(?-i:Main|Application|Cli))_*\.\w+$",
    re.IGNORECASE,
)


def trusted_programs(
    codebase: Codebase, reach: Reach, programs: Sequence[Entry]
) -> list[tuple[Entry, float]]:
    """The programs and applications that are worth listing, each with its trust."""
    shares = {entry.symbol.id: reach.share(entry.symbols) for entry in programs}
    widest_first = sorted(programs, key=lambda entry: -shares[entry.symbol.id])
    # A name starts one program. Any other that a manifest gives the same name is a build step.
    commands = {_command(entry): entry for entry in reversed(widest_first) if entry.is_declared}
    installed = max((shares[entry.symbol.id] for entry in commands.values()), default=None)
    gateways = [e for e in widest_first if e.is_gateway and _serves(codebase, e, shares)]

    def trust(entry: Entry) -> float:
        share, file = shares[entry.symbol.id], entry.symbol.file
        if entry.handlers or commands.get(_command(entry)) is entry:
            return DECLARED
        if entry.is_gateway:
            best = shares[gateways[0].symbol.id] if entry in gateways else None
            return 0 if best is None or share < _LEAST_SHARE_OF_GATEWAY * best else _CONVENTIONAL
        # Any file may carry a `main`, so a name has to confirm it.
        is_named = bool(entry.name) and not entry.is_declared
        if entry.origin == "framework" or is_named or _NAMED_TO_RUN.search(file):
            return _CONVENTIONAL
        # A project that declares its commands has said which of its files are meant to be run.
        if installed is not None and share <= _OVERLOOKED * installed:
            return 0
        runs_it_all = share >= _MOST_OF_THE_CODE and not codebase.imports_to[file]
        return _CONVENTIONAL if runs_it_all else _INCIDENTAL

    return [(entry, trusted) for entry in programs if (trusted := trust(entry))]


def _command(entry: Entry) -> tuple[str, str]:
    return entry.start.file if entry.start else "", entry.name or entry.symbol.id


def _serves(codebase: Codebase, entry: Entry, started: Container[str | None]) -> bool:
    """Whether a server's callable is more than a variant, a layer between or a canned reply."""
    symbol = entry.symbol
    if symbol.overrides in started or "middleware" in symbol.id.lower():
        return False
    calls: list[Call | Exit] = [*codebase.calls_from[symbol.id], *codebase.exits_from[symbol.id]]
    passed = {argument.partition(".")[0] for call in calls for argument in call.arguments}
    passes_the_request = not passed.isdisjoint(symbol.parameters[:1])
    return passes_the_request or not codebase.imports_to[symbol.file]
