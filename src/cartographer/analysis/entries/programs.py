"""Entry points that run: programs and applications, each with what it serves."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cartographer.analysis.codebase import Codebase, grouped
from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.reach import Reach
from cartographer.records.graph import Start

_STRONGEST_FIRST = ("manifest", "framework", "convention")
_SERVED_KINDS = ("routes", "commands", "worker")
# A factory that is longer than this does more than hand out the application.
_LONGEST_FACTORY = 30


def find_programs(codebase: Codebase, reach: Reach) -> list[Entry]:
    """One entry for each symbol that is started, with the strongest evidence for it."""
    found = sorted(_group_handlers(codebase), key=_strength)
    merged = []
    for same in grouped(found, lambda entry: _started(codebase, reach, entry).symbol.id).values():
        handlers = [handler for entry in same for handler in entry.handlers]
        handlers.sort(key=lambda handler: -reach.share([handler.symbol]))
        merged.append(replace(_started(codebase, reach, same[0]), handlers=tuple(handlers)))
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
    unserved = []
    for server, group in grouped(entries, lambda index: _server_of(starts, index)).items():
        handlers = tuple(entries[index] for index in group if index != server)
        is_lone_handler = starts[server].origin == "framework" and not handlers
        if server not in entries or (is_lone_handler and starts[server].kind in _SERVED_KINDS):
            unserved += group
        else:
            yield replace(entries[server], handlers=handlers)
    # Handlers whose server is unknown, or outside the focus, stand together by their kind.
    for kin in grouped(unserved, lambda index: (starts[index].kind, starts[index].detail)).values():
        handlers = tuple(entries[index] for index in kin)
        lead = max(grouped(handlers, lambda handler: handler.symbol.file).values(), key=len)[0]
        yield replace(lead, name="", handlers=handlers) if len(kin) > 1 else lead


def _server_of(starts: Sequence[Start], index: int) -> int:
    """The outermost start that serves this one, or else itself."""
    chain = [index]
    while (server := starts[chain[-1]].server) is not None and server not in chain:
        chain.append(server)
    return chain[-1]


def _strength(entry: Entry) -> tuple[int, int, str]:
    assert entry.start
    # Of several names for one program, such as `pip` and `pip3`, the shortest is the usual one.
    return _STRONGEST_FIRST.index(entry.start.origin), len(entry.name), entry.name


def _started(codebase: Codebase, reach: Reach, entry: Entry) -> Entry:
    """A file that is run stands for the function of its own that its start-up code calls."""
    if entry.kind != "program" or entry.symbol.kind != "module" or not entry.start:
        return entry
    first_line = entry.start.line if entry.start.file == entry.symbol.file else 1
    called = [
        codebase.symbols[call.callee]
        for call in codebase.calls_from[entry.symbol.id]
        if call.line >= first_line and call.rule != "decorator"
    ]
    main = max(called, key=lambda symbol: reach.share([symbol]), default=None)
    if main and main.file == entry.symbol.file and main.kind == "function":
        return replace(entry, symbol=main)
    return entry
