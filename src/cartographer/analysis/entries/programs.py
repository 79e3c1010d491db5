"""Entry points that run: programs and applications, each with what it serves."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.reach import Reach
from cartographer.records.graph import Start, Symbol

_STRONGEST_FIRST = ("manifest", "framework", "convention")
_SERVED_KINDS = ("routes", "commands", "worker")
# A factory that is longer than this does more than hand out the application.
_LONGEST_FACTORY = 30
# A program starts its framework within this many calls of its `main`.
_START_UP_CALLS = 3


def find_programs(codebase: Codebase, reach: Reach) -> list[Entry]:
    """One entry for each symbol that is started, with the strongest evidence for it."""
    found = sorted(_hand_up(codebase, list(_group_handlers(codebase))), key=_strength)
    started = {
        symbol: _started(codebase, reach, same)
        for symbol, same in grouped(found, lambda entry: entry.symbol).items()
    }
    merged = []
    for symbol, same in grouped(found, lambda entry: started[entry.symbol]).items():
        distinct = {(h.name, h.symbol.id): h for entry in same for h in entry.handlers}
        handlers = sorted(distinct.values(), key=lambda handler: -reach.share([handler.symbol]))
        merged.append(replace(same[0], symbol=symbol, handlers=tuple(handlers)))
    return merged


def factories_of(codebase: Codebase, entry: Entry) -> Iterator[Entry]:
    """The public functions that return an application class's instance for a server to call."""
    application = codebase.symbols.get(entry.symbol.owner or "", entry.symbol)
    if entry.kind != "application" or application.kind != "class":
        return
    constructors = [m for m in codebase.members_of[application.id] if m.kind == "constructor"]
    for made in (application, *constructors):
        for call in codebase.calls_to[made.id]:
            caller = codebase.symbols[call.caller]
            is_factory = caller.kind == "function" and caller.public and call.returned
            is_short = codebase.own_lines[caller.id] <= _LONGEST_FACTORY
            if is_factory and is_short and codebase.is_subject(caller):
                yield Entry(caller, "application", "", basis="factory", via=application)


def _group_handlers(codebase: Codebase) -> Iterator[Entry]:
    starts = codebase.graph.starts
    entries = {
        index: Entry(codebase.symbols[start.symbol], start.kind, start.name, start)
        for index, start in enumerate(starts)
        if start.origin != "export" and codebase.is_subject(codebase.symbols[start.symbol])
    }
    served, unserved = [], []
    for server, group in grouped(entries, lambda index: _server_of(starts, index)).items():
        handlers = tuple(entries[index] for index in group if index != server)
        is_lone_handler = starts[server].kind in _SERVED_KINDS and not handlers
        if server not in entries or (is_lone_handler and starts[server].origin != "manifest"):
            unserved += group
        else:
            served.append(replace(entries[server], handlers=handlers))
    yield from served
    # Handlers whose server is unknown, or outside the focus, stand together by their kind.
    for kin in grouped(unserved, lambda index: (starts[index].kind, starts[index].detail)).values():
        yield _adopt(tuple(entries[index] for index in kin), served)


def _hand_up(codebase: Codebase, entries: Sequence[Entry]) -> Iterator[Entry]:
    """Moves a framework's start, with its handlers, up to the `main` that calls it."""
    mains = {e.symbol.id: e for e in entries if e.kind == "program" and e.origin != "framework"}
    for entry in entries:
        callers = (
            [entry.symbol.id] if (entry.kind, entry.origin) == ("program", "framework") else []
        )
        for _ in range(_START_UP_CALLS):
            if not any(caller in mains for caller in callers):
                callers = sorted({call.caller for c in callers for call in codebase.calls_to[c]})
        hosts = [mains[caller] for caller in callers if caller in mains]
        if not hosts or entry.symbol.id in mains:
            yield entry
        else:
            yield replace(min(hosts, key=_strength), handlers=entry.handlers)


def _adopt(handlers: tuple[Entry, ...], served: Sequence[Entry]) -> Entry:
    """Puts handlers under the program that must serve them, or else under one of their own."""
    lead = max(grouped(handlers, lambda handler: handler.symbol.file).values(), key=len)[0]
    programs = sorted((entry for entry in served if entry.kind == "program"), key=_strength)
    hosts = [entry for entry in programs if entry.symbol.file == lead.symbol.file]
    # A framework that finds its handlers by itself is started by the project's only program.
    if lead.kind == "commands":
        named = [entry for entry in programs if entry.name]
        starters = [entry for entry in programs if entry.is_declared] or named
    else:
        scripts = [e for e in served if (e.kind, e.symbol.kind) == ("application", "module")]
        mains = [entry for entry in programs if entry.symbol.name.lower().endswith(".main")]
        starters = mains or [entry for entry in scripts if entry.origin == "convention"]
    if len({entry.symbol.id for entry in starters}) == 1:
        hosts += starters
    if hosts:
        return replace(hosts[0], handlers=handlers)
    front = min(handlers, key=lambda handler: len(handler.name))
    return replace(front, handlers=handlers, basis="peer") if len(handlers) > 1 else front


def _server_of(starts: Sequence[Start], index: int) -> int:
    """The outermost start that serves this one, or else itself."""
    chain = [index]
    while (server := starts[chain[-1]].server) is not None and server not in chain:
        chain.append(server)
    return chain[-1]


def _strength(entry: Entry) -> tuple[int, bool, int, str]:
    # Of several names for one program, such as `pip` and `pip3`, the shortest is the usual one.
    return _STRONGEST_FIRST.index(entry.origin), not entry.name, len(entry.name), entry.name


def _started(codebase: Codebase, reach: Reach, same: Sequence[Entry]) -> Symbol:
    """A file that is run stands for the function of its own that its start-up code calls."""
    symbol = same[0].symbol
    if symbol.kind != "module" or any(entry.kind != "program" for entry in same):
        return symbol
    marks = [entry.start.line for entry in same if entry.start and entry.start.file == symbol.file]
    called = [
        codebase.symbols[call.callee]
        for call in codebase.calls_from[symbol.id]
        if call.line >= max(marks, default=1) and call.rule not in ("decorator", "handed")
    ]
    main = max(called, key=lambda callee: reach.share([callee]), default=symbol)
    # A function that calls nothing, and after which the script goes on, is only its helper.
    is_helper = called and main is not called[-1] and not codebase.calls_from[main.id]
    is_own_function = main.file == symbol.file and main.kind == "function"
    return main if is_own_function and not is_helper else symbol
