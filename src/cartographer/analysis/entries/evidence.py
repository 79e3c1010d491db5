"""Says in words why something is an entry point."""

from collections import Counter

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.excerpts import code, summary
from cartographer.analysis.routes import Routes
from cartographer.records.graph import Start
from cartographer.records.map import EntryPoint, Handler
from cartographer.wording import Wording


def describe_entry(codebase: Codebase, entry: Entry, words: Wording) -> EntryPoint:
    symbol = entry.symbol
    handlers = (
        Handler(each.name, each.symbol.file, each.symbol.name, each.symbol.line)
        for each in entry.handlers
    )
    start = entry.start
    starts_in_file = start and symbol.kind == "module" and start.file == symbol.file
    is_evident = entry.basis == "start"
    evidence = (
        _declared(codebase, entry, start, words)
        if start and is_evident
        else _inferred(entry, words)
    )
    return EntryPoint(
        file=symbol.file,
        symbol=symbol.name,
        line=start.line if start and starts_in_file else symbol.line,
        kind=entry.kind,
        evidence=evidence,
        name=entry.name,
        summary=summary(symbol),
        handlers=tuple(handlers),
        handler_count=len(entry.handlers),
    )


def _declared(codebase: Codebase, entry: Entry, start: Start, words: Wording) -> str:
    values = {
        "file": f"`{start.file}`",
        "name": f"`{entry.name}`",
        "line": start.line,
        "detail": _convention(start.detail, words),
    }
    if start.origin == "export":
        return words.say("{file} exports it to the library's users.", **values)
    if entry.is_launcher_activity:
        return words.say("{file} declares {name} as the launcher activity.", **values)
    if start.origin == "manifest":
        if entry.kind == "program" and entry.name:
            return words.say("{file} declares it as the command {name}.", **values)
        return words.say("{file} names it as the place to start.", **values)
    if start.origin == "framework":
        return _served(codebase, entry, start, words)
    if entry.kind == "application" and not start.detail:
        return words.say("A server calls it for each request.")
    if entry.kind == "application":
        return words.say("A server calls it for each request ({detail}).", **values)
    if entry.name and entry.name != entry.symbol.name:
        return words.say("{name} runs it.", **values)
    if start.detail:
        return words.say("It runs when started as a program ({detail}, line {line}).", **values)
    return words.say("It runs when started as a program.")


def _convention(detail: str, words: Wording) -> str:
    """Most conventions go by a name from the code, which is the same in every language."""
    return {
        "main guard": words.say("main guard"),
        "shebang": words.say("shebang"),
        "top-level statements": words.say("top-level statements"),
    }.get(detail, detail)


def _served(codebase: Codebase, entry: Entry, start: Start, words: Wording) -> str:
    kinds = Counter(handler.kind for handler in entry.handlers)
    kind, count = next(iter(kinds.most_common()), (None, 0))
    if kind == "routes":
        # The list of routes has a row for each method, and the two counts must agree.
        own, routes = {each.symbol.id for each in entry.handlers}, codebase.shared(Routes)
        handlers = (codebase.symbols[routes.handler(route)] for route in routes.served)
        count = sum(each.id in own or each.owner in own for each in handlers) or count
    # The handlers may be another framework's, as when a command starts a web server.
    served_by = Counter(h.start.detail for h in entry.handlers if h.kind == kind and h.start)
    is_its_own = start.detail in served_by or not served_by
    framework = start.detail if is_its_own else served_by.most_common(1)[0][0]
    if len(served_by) > 1 and kind == "routes":
        return words.count(count, "It serves {n} route.", "It serves {n} routes.")
    match kind:
        case "routes":
            return words.count(
                count,
                "{framework} serves {n} route from here.",
                "{framework} serves {n} routes from here.",
                framework=framework,
            )
        case "commands":
            return words.count(
                count,
                "{framework} runs {n} command from here.",
                "{framework} runs {n} commands from here.",
                framework=framework,
            )
        case "worker":
            return words.count(
                count,
                "{framework} runs {n} background task from here.",
                "{framework} runs {n} background tasks from here.",
                framework=framework,
            )
    return words.say(
        "It is set up with {framework}, on line {line} of {file}.",
        framework=framework,
        line=start.line,
        file=f"`{start.file}`",
    )


def _inferred(entry: Entry, words: Wording) -> str:
    other = code(entry.via) if entry.via else ""
    match entry.basis:
        case "documented":
            return words.say("The README runs it as {name}.", name=f"`{entry.name}`")
        case "target":
            return words.say("The entry point {other} leaves the work to it.", other=other)
        case "peer":
            count = len(entry.handlers)
            return words.say("It is one of {n} handlers that a framework calls.", n=count)
        case "used":
            return words.say("The rest of the repository uses it.")
        case "uncalled":
            return words.say("No entry point is declared, and no other file uses this.")
    return words.say("The settings name it as an entry point.")
