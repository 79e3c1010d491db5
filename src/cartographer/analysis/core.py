"""The core files: which they are, the order to read them in, and why each matters."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cartographer.analysis.centrality import Ranking, best_first, strength
from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.edges import LIKELY
from cartographer.analysis.entities import Entities
from cartographer.analysis.entries import Entry
from cartographer.analysis.excerpts import code, file_summary, key_symbol, listed
from cartographer.analysis.highlights import key_symbols
from cartographer.analysis.names import family_of
from cartographer.analysis.schemas import main_schemas
from cartographer.analysis.scoring import Features, log_share
from cartographer.records.graph import Symbol
from cartographer.records.map import CoreFile, DataPath
from cartographer.wording import Wording

CORE_FILES = 10
_KEY_SYMBOLS = 4
_MOST_REASONS = 3
_MOST_EXAMPLES = 2
# A base type is mentioned only if it has at least this many subtypes.
_SMALLEST_FAMILY = 3


def choose_core_files(
    codebase: Codebase,
    ranking: Ranking,
    entries: Sequence[Entry],
    paths: Sequence[DataPath],
    words: Wording,
) -> tuple[CoreFile, ...]:
    schemas = main_schemas(codebase, paths)
    best = rank_core_files(codebase, ranking, paths)[: CORE_FILES - len(schemas)]
    # Files in the main entry point's language come first, however large a front end is.
    started = {family_of(codebase.files[entry.symbol.file].language) for entry in entries[:1]}
    best.sort(key=lambda file: family_of(codebase.files[file].language) not in started)
    chosen = _reading_order(codebase, best, paths)
    chosen[1:1] = schemas
    return describe_core_files(codebase, ranking, entries, paths, words, chosen)


def describe_core_files(
    codebase: Codebase,
    ranking: Ranking,
    entries: Sequence[Entry],
    paths: Sequence[DataPath],
    words: Wording,
    files: Sequence[str],
) -> tuple[CoreFile, ...]:
    core = []
    for file in files:
        symbols = key_symbols(codebase, ranking, file)
        reasons = [
            *_as_entry(file, entries, words),
            *_as_data(codebase, file, words),
            *_on_path(file, paths, words),
            *_as_base(codebase, symbols, words),
            *_as_driver(codebase, ranking, file, words),
        ][: _MOST_REASONS - 1]
        reasons += _as_dependency(codebase, file, symbols, words)
        source = codebase.files.get(file)
        core.append(
            CoreFile(
                file=file,
                reasons=tuple(reasons) or (_fallback_reason(codebase, file, words),),
                lines=source.lines if source else len(codebase.lines(file)),
                summary=file_summary(codebase, file),
                symbols=tuple(map(key_symbol, symbols[:_KEY_SYMBOLS])),
            )
        )
    return tuple(core)


def rank_core_files(codebase: Codebase, ranking: Ranking, paths: Sequence[DataPath]) -> list[str]:
    """Every candidate, the best first, now that the journeys through them are known."""
    met = journey_features(paths)
    scores = {file: score * strength(met.get(file, {})) for file, score in ranking.files.items()}
    # A file that defines and calls nothing is worth reading only where all files are like that.
    return [file for file in best_first(scores) if _has_code(codebase, file)] or list(scores)


def journey_features(paths: Sequence[DataPath]) -> dict[str, Features]:
    met = Counter(file for path in paths for file in dict.fromkeys(s.file for s in path.steps))
    return {file: {"journeys": log_share(count, len(paths))} for file, count in met.items()}


def _has_code(codebase: Codebase, file: str) -> bool:
    symbols = codebase.symbols_in[file]
    return any(symbol.kind != "module" or codebase.calls_from[symbol.id] for symbol in symbols)


def _reading_order(
    codebase: Codebase, files: Sequence[str], paths: Sequence[DataPath]
) -> list[str]:
    """The most central file, then those on the data paths, then each after one that uses it."""
    on_paths = [step.file for path in paths for step in path.steps if step.file in files]
    order = list(dict.fromkeys([*files[:1], *on_paths]))
    while remaining := [file for file in files if file not in order]:
        introduced = (f for f in remaining if any(f in codebase.files_used_by[o] for o in order))
        order.append(next(introduced, remaining[0]))
    return order


def _as_entry(file: str, entries: Sequence[Entry], words: Wording) -> Iterator[str]:
    entry = next((entry for entry in entries if entry.symbol.file == file), None)
    served = [h for each in entries if each.kind != "api" for h in each.handlers]
    handlers = [handler for handler in served if handler.symbol.file == file]
    if handlers:
        yield words.count(
            len(handlers),
            "It handles {example}.",
            "It holds {n} handlers, such as {example}.",
            example=f"`{handlers[0].name or handlers[0].symbol.name}`",
        )
    elif entry and entry.kind == "api":
        names = listed(map(code, entry.symbols[: _MOST_EXAMPLES + 1]))
        yield words.say("Users of this code start here, with {names}.", names=names)
    elif entry and entry.symbol.kind != "module":
        yield words.say("Execution starts here, in {name}.", name=code(entry.symbol))
    elif entry:
        yield words.say("Execution starts here.")


def _as_data(codebase: Codebase, file: str, words: Wording) -> Iterator[str]:
    entities = codebase.shared(Entities)
    ranked = [(index, codebase.graph.entities[index]) for index in entities.weights]
    accesses = (each for s in codebase.symbols_in[file] for each in entities.accesses_by[s.id])
    writes = {each.entity for each in accesses if each.kind == "write"}
    defined = [f"`{entity.name}`" for _, entity in ranked if entity.file == file]
    written = [f"`{entity.name}`" for index, entity in ranked if index in writes]
    if defined:
        yield words.say("It defines how {name} is stored.", name=defined[0])
    elif written:
        yield words.say(
            "It writes {names} to the database.", names=listed(written[:_MOST_EXAMPLES])
        )


def _on_path(file: str, paths: Sequence[DataPath], words: Wording) -> Iterator[str]:
    for path in paths:
        # Name the steps that make the most calls on the path.
        leads = Counter(step.caller for step in path.steps)
        here = [n for n, step in enumerate(path.steps) if step.file == file and step.called_at]
        main = sorted(sorted(here, key=lambda n: -leads[n])[:_MOST_EXAMPLES])
        if names := listed(dict.fromkeys(f"`{path.steps[n].symbol}`" for n in main)):
            if path is paths[0]:
                yield words.say("The main data path runs through {names}.", names=names)
            else:
                yield words.say("Another data path runs through {names}.", names=names)
            return


def _as_base(codebase: Codebase, symbols: Sequence[Symbol], words: Wording) -> Iterator[str]:
    types = [symbol for symbol in symbols[:_KEY_SYMBOLS] if symbol.kind in TYPES and symbol.public]
    families = [(base, _descendants(codebase, base)) for base in types]
    base, family = max(families, key=lambda pair: len(pair[1]), default=(None, []))
    if base and len(family) >= _SMALLEST_FAMILY:
        example = max(family, key=lambda s: (not s.abstract, len(codebase.users_of[s.id])))
        yield words.say(
            "{n} types build on {base}, such as {example}.",
            n=len(family),
            base=code(base),
            example=code(example),
        )


def _descendants(codebase: Codebase, base: Symbol) -> list[Symbol]:
    found, waiting = {base.id: base}, [base]
    for parent in waiting:
        for child in codebase.subclasses_of[parent.id]:
            if child.id not in found and codebase.is_source(child):
                found[child.id] = child
                waiting.append(child)
    return waiting[1:]


def _as_driver(codebase: Codebase, ranking: Ranking, file: str, words: Wording) -> Iterator[str]:
    called = Counter(
        codebase.symbols[callee].file
        for symbol in codebase.symbols_in[file]
        for callee, weight in codebase.call_weights[symbol.id].items()
        if weight >= LIKELY
    )
    del called[file]
    if called:
        main = best_first({other: n * ranking.files.get(other, 0) for other, n in called.items()})
        yield words.count(
            len(called),
            "It calls into {files}.",
            "It calls into {n} other files, chiefly {files}.",
            files=listed(f"`{_short_path(codebase, f)}`" for f in list(main)[:_MOST_EXAMPLES]),
        )


def _short_path(codebase: Codebase, file: str) -> str:
    """The shortest ending of a path that no other source file shares."""
    parts = file.split("/")
    endings = ("/".join(parts[start:]) for start in range(len(parts) - 1, 0, -1))
    namesakes = [path for path in codebase.subject if path.endswith(parts[-1])]
    unique = (e for e in endings if sum(path.endswith("/" + e) for path in namesakes) == 1)
    return next(unique, file)


def _as_dependency(
    codebase: Codebase, file: str, symbols: Sequence[Symbol], words: Wording
) -> Iterator[str]:
    users = {user for symbol in symbols for user in codebase.users_of[symbol.id]} - {file}
    if users:
        yield words.count(
            len(users),
            "One other file uses it, for {name}.",
            "{n} other files use it, most often for {name}.",
            name=code(max(symbols, key=lambda symbol: len(codebase.users_of[symbol.id]))),
        )


def _fallback_reason(codebase: Codebase, file: str, words: Wording) -> str:
    if file not in codebase.files:
        return words.say("It declares the remote calls that join the system's programs.")
    return words.say(
        "It holds {lines} of the project's {total} lines.",
        lines=f"{codebase.files[file].lines:,}",
        total=f"{sum(each.lines for each in codebase.subject.values()):,}",
    )
