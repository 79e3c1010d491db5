"""What a reader meets right after a short `main`: the function that does its work."""

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.reach import Reach
from cartographer.records.graph import Symbol

_NEARLY_ALL = 0.75


def delegates_of(codebase: Codebase, program: Entry) -> list[Entry]:
    """The one function in another file through which a program runs nearly all its code, if any."""
    main, share = program.symbol, codebase.shared(Reach).share
    inside = [main] if program.kind == "program" else []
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
    if len(wide) != 1 or not codebase.is_subject(wide[0]):
        return []
    return [Entry(wide[0], program.kind, program.name, basis="target", via=main)]
