"""Candidates that run: programs and applications, each with what it serves."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter

from msgspec.structs import replace

from cartographer.analysis.codebase import Codebase, grouped, is_within
from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.entries.mentions import Mentions
from cartographer.analysis.names import family_of, folder_of, name_words, short_name, stem
from cartographer.analysis.reach import Reach
from cartographer.analysis.scoring import lexicon
from cartographer.records.files import folders_above
from cartographer.records.graph import Call, Exit, Start, Symbol

_STRONGEST_FIRST = ("manifest", "framework", "convention", "")
_SERVED_KINDS = ("routes", "commands", "worker")


def find_programs(codebase: Codebase) -> list[Entry]:
    """One entry for each symbol that is started. Get it from `codebase.shared`."""
    served, unattached = _group_handlers(codebase)
    found = [entry for entry in served if not entry.is_gateway or _answers(codebase, entry)]
    found = sorted([*found, *_documented(codebase)], key=_strength)
    by_symbol = grouped(found, attrgetter("symbol"))
    started = {symbol: _started(codebase, same) for symbol, same in by_symbol.items()}
    found = [replace(entry, symbol=started[entry.symbol]) for entry in found]
    starters = _starters(codebase, found)
    launchers = _launchers(codebase, found) | starters
    programs = _merged(codebase, [_handed_up(entry, launchers) for entry in found])
    packages = {package.folder for package in codebase.graph.packages if package.manifest}

    def part_of(entry: Entry) -> tuple[str, str]:
        """A server and its front end may share a folder, but seldom a language too."""
        file = codebase.files[entry.symbol.file]
        folder = next(filter(packages.__contains__, folders_above(file.path)), "")
        return folder, family_of(file.language)

    nearby = grouped(programs, part_of)
    kin = grouped(unattached, lambda entry: (part_of(entry), entry.kind, entry.framework))
    adopted = [_adopted(group, nearby[part], starters) for (part, *_), group in kin.items()]
    return _merged(codebase, [*programs, *adopted])


def is_named_to_run(path: str) -> bool:
    return not lexicon("entry_points.launchers").isdisjoint(name_words(stem(path))[-1:])


def is_certain(entry: Entry) -> bool:
    is_mounted = (entry.kind, entry.origin) == ("program", "framework")
    return is_mounted or entry.is_declared or bool(entry.handlers)


def is_incidental(entry: Entry) -> bool:
    """Any file may carry a `main`, for a demonstration or for debugging."""
    is_confirmed = is_certain(entry) or entry.name or is_named_to_run(entry.symbol.file)
    return entry.kind == "program" and not is_confirmed


def _group_handlers(codebase: Codebase) -> tuple[list[Entry], list[Entry]]:
    """The servers with their handlers, and the handlers whose server is unknown or out of focus."""
    starts = codebase.graph.starts
    entries = {
        index: Entry(codebase.symbols[start.symbol], start.kind, start.name, start)
        for index, start in enumerate(starts)
        if start.origin != "export" and codebase.is_subject(codebase.symbols[start.symbol])
    }
    served, unattached = [], []
    for server, group in grouped(entries, lambda index: _server_of(starts, index)).items():
        handlers = tuple(entries[index] for index in group if index != server)
        is_lone_handler = starts[server].kind in _SERVED_KINDS and not handlers
        if server not in entries or (is_lone_handler and starts[server].origin != "manifest"):
            unattached += [entries[index] for index in group]
        else:
            served.append(replace(entries[server], handlers=handlers))
    return served, unattached


def _server_of(starts: Sequence[Start], index: int) -> int:
    """The outermost start that serves this one, or else itself."""
    chain = [index]
    while (server := starts[chain[-1]].server) is not None and server not in chain:
        chain.append(server)
    return chain[-1]


def _answers(codebase: Codebase, gateway: Entry) -> bool:
    """Whether a server's callable is more than middleware or a fixed reply."""
    symbol = gateway.symbol
    calls: list[Call | Exit] = [*codebase.calls_from[symbol.id], *codebase.exits_from[symbol.id]]
    passed = {argument.partition(".")[0] for call in calls for argument in call.arguments}
    passes_the_request = not passed.isdisjoint(symbol.parameters[:1])
    is_own = passes_the_request or not codebase.imports_to[symbol.file]
    is_sure = bool(gateway.handlers) or symbol.kind == "module"
    return is_sure or (is_own and "middleware" not in symbol.id.lower())


def _documented(codebase: Codebase) -> Iterator[Entry]:
    for file, commands in codebase.shared(Mentions).scripts.items():
        yield Entry(codebase.symbols_in[file][0], "program", commands[0], basis="documented")


def _merged(codebase: Codebase, entries: Sequence[Entry]) -> list[Entry]:
    """Each symbol once, with its strongest evidence and its handlers, the widest first."""
    reach = codebase.shared(Reach)
    merged = []
    for same in grouped(sorted(entries, key=_strength), attrgetter("symbol")).values():
        distinct = {(h.name, h.symbol.id): h for entry in same for h in entry.handlers}
        handlers = sorted(distinct.values(), key=lambda handler: -reach.share([handler.symbol]))
        merged.append(replace(same[0], handlers=tuple(handlers)))
    return merged


def _strength(entry: Entry) -> tuple[int, bool, int, str]:
    # Of several names for one program, such as `pip` and `pip3`, the shortest is the usual one.
    return _STRONGEST_FIRST.index(entry.origin), not entry.name, len(entry.name), entry.name


def _started(codebase: Codebase, same: Sequence[Entry]) -> Symbol:
    """A file that is run stands for its `main`, or for the one function that it calls."""
    symbol = same[0].symbol
    if symbol.kind != "module" or any(entry.kind != "program" for entry in same):
        return symbol
    marks = [entry.start.line for entry in same if entry.start and entry.start.file == symbol.file]
    called = [
        codebase.symbols[call.callee]
        for call in codebase.calls_from[symbol.id]
        if call.line >= max(marks, default=1) and call.rule not in ("decorator", "handed")
    ]
    own = [each for each in called if each.file == symbol.file and each.kind == "function"]
    mains = (each for each in own if each.name == "main" or len(set(called)) == 1)
    return next(mains, symbol)


def _starters(codebase: Codebase, programs: Sequence[Entry]) -> dict[str, Entry]:
    """For each symbol, the nearest `main` that runs it in its own process."""
    starters: dict[str, Entry] = {}
    served: dict[str, list[str]] = defaultdict(list)
    for entry in programs:
        served[entry.symbol.id] += [handler.symbol.id for handler in entry.handlers]
        # Any file may carry a `main`, so a name has to confirm it.
        is_main = entry.kind == "program" and (entry.name or is_named_to_run(entry.symbol.file))
        if entry.is_declared or (is_main and entry.origin != "framework"):
            starters.setdefault(entry.symbol.id, entry)
    crossing = {(link.caller, link.callee) for link in codebase.graph.links}
    waiting = list(starters)
    for caller in waiting:
        for callee in (*codebase.leads_to[caller], *served.get(caller, ())):
            if callee not in starters and (caller, callee) not in crossing:
                starters[callee] = starters[caller]
                waiting.append(callee)
    return starters


def _launchers(codebase: Codebase, entries: Sequence[Entry]) -> dict[str, Entry]:
    """For each file that builds a server as it is loaded, the entry point that is run instead."""
    servers = [e for e in entries if (e.origin, e.symbol.kind) == ("framework", "module")]
    frameworks = {server.symbol: server.framework for server in servers}

    def launches(entry: Entry, server: Entry) -> bool:
        file, own = entry.symbol.file, server.symbol.file
        if entry.kind == "application":  # Such as `wsgi.py` beside `asgi.py`.
            is_twin = frameworks.get(entry.symbol) == server.framework
            return entry.is_declared and is_twin and folder_of(file) == folder_of(own)
        is_namesake = is_within(own, posixpath.splitext(file)[0])  # `shop.py` beside `shop/`.
        imports = entry.is_declared and any(e.importer == file for e in codebase.imports_to[own])
        return entry.kind == "program" and (is_namesake or imports)

    serving = (s for s in servers if any(handler.kind == "routes" for handler in s.handlers))
    pairs = ((server, [e for e in entries if launches(e, server)]) for server in serving)
    return {s.symbol.id: own[0] for s, own in pairs if len({e.symbol for e in own}) == 1}


def _handed_up(entry: Entry, starters: Mapping[str, Entry]) -> Entry:
    """The function that builds a server or a command tree gives way to the `main` that calls it."""
    main = starters.get(entry.symbol.id) if entry.origin == "framework" else None
    return replace(main, handlers=entry.handlers) if main and main.symbol != entry.symbol else entry


def _adopted(
    handlers: Sequence[Entry], nearby: Sequence[Entry], starters: Mapping[str, Entry]
) -> Entry:
    """Puts handlers under the program that must serve them, or else under one of their own."""
    lead = max(grouped(handlers, lambda handler: handler.symbol.file).values(), key=len)[0]
    programs = [entry for entry in nearby if entry.kind == "program"]
    serving = [entry for entry in nearby if any(h.kind == "routes" for h in entry.handlers)]
    mains = [entry for entry in nearby if short_name(entry.symbol).lower() == "main"]
    # The first of these lists that holds exactly one entry decides.
    choices = [
        [entry for entry in programs if entry.name and lead.kind == "commands"],
        [entry for entry in serving if lead.kind == "routes"],
        [entry for entry in nearby if entry.kind == "application" and lead.kind == "routes"],
        [entry for entry in mains if entry.symbol.id in starters],
        [entry for entry in programs if entry.is_declared and lead.symbol.id in starters],
    ]
    if host := next((choice[0] for choice in choices if len(choice) == 1), None):
        return replace(host, handlers=tuple(handlers))
    front = min(handlers, key=lambda handler: len(handler.name))
    return replace(front, handlers=tuple(handlers), basis="peer") if len(handlers) > 1 else front
