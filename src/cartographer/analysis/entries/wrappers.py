"""What a reader meets right after an entry point: the code that does its work, or hands it out."""

from collections.abc import Iterator

from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.reach import Reach
from cartographer.records.graph import Symbol

_NEARLY_ALL = 0.75


def companions_of(codebase: Codebase, entry: Entry) -> Iterator[Entry]:
    symbol, target = entry.symbol, None
    if entry.kind == "application":
        yield from _factories(codebase, codebase.symbols.get(symbol.owner or "", symbol))
    elif symbol.kind in TYPES:
        target = _larger_base(codebase, symbol)
    elif entry.kind == "program":
        target = _delegate(codebase, entry)
    if target and target.file != symbol.file and codebase.is_subject(target):
        yield Entry(target, entry.kind, entry.name, basis="target", via=symbol)


def _delegate(codebase: Codebase, program: Entry) -> Symbol | None:
    """The one function in another file through which a short `main` runs nearly all its code."""
    main, share = program.symbol, codebase.shared(Reach).share
    inside = [main]
    outside: list[Symbol] = []
    for caller in inside:
        for call in codebase.calls_from[caller.id]:
            callee = codebase.symbols[call.callee]
            if call.rule in ("name", "receiver") and callee not in (*inside, *outside):
                (inside if callee.file == main.file else outside).append(callee)
    least = _NEARLY_ALL * share(program.symbols)
    wide = [callee for callee in outside if callee.name.lower() == "main"] or [
        callee
        for callee in outside
        if share([callee]) > least and codebase.own_lines[callee.id] > codebase.own_lines[main.id]
    ]
    return wide[0] if len(wide) == 1 else None


def _larger_base(codebase: Codebase, wrapper: Symbol) -> Symbol | None:
    bases = (codebase.symbols[base] for base in wrapper.bases)
    return next((b for b in bases if b.end_line - b.line > wrapper.end_line - wrapper.line), None)


def _factories(codebase: Codebase, application: Symbol) -> Iterator[Entry]:
    """The public functions that return an application class's instance for a server to call."""
    if application.kind != "class":
        return
    constructors = [m for m in codebase.members_of[application.id] if m.kind == "constructor"]
    for made in (application, *constructors):
        for call in codebase.calls_to[made.id]:
            caller = codebase.symbols[call.caller]
            is_factory = caller.kind == "function" and caller.public and call.returned
            if is_factory and codebase.is_subject(caller):
                yield Entry(caller, "application", "", basis="factory", via=application)
