"""What speaks for and against each file being core. docs/ranking.md describes the features."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import chain
from math import log, log1p, sqrt

from cartographer.analysis.codebase import INDEX_STEMS, TYPES, Codebase
from cartographer.analysis.entities import Entities
from cartographer.analysis.entries import Entry
from cartographer.analysis.entries.mentions import Mentions
from cartographer.analysis.names import folder_of, name_words, stem
from cartographer.analysis.pagerank import call_network
from cartographer.analysis.scoring import Features, lexicon, log_share

# A feature that is not a count is scaled to a percentage of its largest value.
_PERCENT = 100
# This many files, those that drive the most code, are the drivers.
_DRIVERS = 10
# A README names the project's main ideas early.
_README_CHARACTERS = 20_000

_Column = Mapping[str, float]
"""One feature's value for each file. A missing file has 0."""


def describe_files(
    codebase: Codebase, entries: Sequence[Entry], drives: Mapping[str, float]
) -> dict[str, Features]:
    """`drives` has each symbol's share of the walk from every line up to its callers."""
    columns = {
        **_control(codebase, entries, drives),
        **_structure(codebase),
        **_explanation(codebase),
        **_data(codebase),
    }
    return {
        path: {**{name: column.get(path, 0) for name, column in columns.items()}, **_naming(path)}
        for path in codebase.subject
    }


def _control(
    codebase: Codebase, entries: Sequence[Entry], drives: Mapping[str, float]
) -> dict[str, _Column]:
    files, symbols = codebase.subject, codebase.symbols
    shares = {path: [drives.get(s.id, 0) for s in codebase.symbols_in[path]] for path in files}
    drivers = nlargest(_DRIVERS, files, key=lambda path: sum(shares[path]))
    called: dict[str, float] = defaultdict(float)
    for driver in drivers:
        calls: dict[str, float] = defaultdict(float)
        for symbol in codebase.symbols_in[driver]:
            for callee, weight in codebase.call_weights.get(symbol.id, {}).items():
                calls[symbols[callee].file] += weight
        for path in (calls.keys() - {driver}) & files.keys():
            called[path] += sqrt(calls[path])
    run = _by_file(codebase, _lines_run(codebase, entries[:1]))
    top = min((path.count("/") for path in drivers), default=0)
    return {
        "drives": _amounts({path: max(own, default=0) for path, own in shares.items()}),
        "called_by_drivers": _amounts(called),
        "run_by_main": {path: run.get(path, 0) / (file.lines or 1) for path, file in files.items()},
        "depth": {path: log1p(max(0, path.count("/") - top)) / 2 for path in files},
    }


def _lines_run(codebase: Codebase, entries: Sequence[Entry]) -> dict[str, int]:
    """The size of each symbol that these entry points can run."""
    starts = (s for each in entries for s in (*each.symbols, *codebase.members_of[each.symbol.id]))
    found = edge = {symbol.id for symbol in starts}
    while edge := set(chain.from_iterable(map(codebase.leads_to.__getitem__, edge))) - found:
        found |= edge
    return {key: lines for key, lines in codebase.subject_lines.items() if key in found}


def _structure(codebase: Codebase) -> dict[str, _Column]:
    graph, files, symbols = codebase.graph, codebase.subject, codebase.symbols
    # The users of a header also count for the source file of the same name.
    users: Counter[str] = Counter()
    for path, count in Counter(chain.from_iterable(codebase.files_used_by.values())).items():
        whole = posixpath.splitext(path)[0]
        users[whole] = max(users[whole], count)
    served = (each for each in graph.endpoints if each.side == "serves")
    effects = (each for each in graph.exits if each.kind in ("network", "files", "process"))
    return {
        "users": _counts({path: users[posixpath.splitext(path)[0]] for path in files}),
        "uses": _counts({path: len(codebase.files_used_by[path]) for path in files}),
        "lines": _amounts({path: file.lines for path, file in files.items()}),
        "registers": _counts(Counter(e.file for e in served if e.file != symbols[e.symbol].file)),
        "effects": _counts(
            Counter(symbols[e.caller].file for e in effects if symbols[e.caller].file in files)
        ),
    }


def _explanation(codebase: Codebase) -> dict[str, _Column]:
    """A project's authors write most about what matters most."""
    mentions, symbols = codebase.shared(Mentions), codebase.subject_symbols
    shown = {s.id: mentions.weight(s.name) for s in symbols if s.kind in TYPES}
    said = Counter(_singulars(mentions.readme[:_README_CHARACTERS]))

    def times_said(path: str) -> int:
        name = stem(folder_of(path) if stem(path) in INDEX_STEMS else path)
        return max((said[word] for word in _singulars(name)), default=0)

    return {
        "shown": _amounts(_by_file(codebase, shown)),
        "commented": _amounts(_by_file(codebase, {s.id: len(s.doc) for s in symbols if s.doc})),
        "named_in_readme": _counts({path: times_said(path) for path in codebase.subject}),
    }


def _data(codebase: Codebase) -> dict[str, _Column]:
    entities = codebase.shared(Entities)
    if not entities.weights:
        return {}
    defines: dict[str, float] = {}
    for index, weight in entities.weights.items():
        defines.setdefault(codebase.graph.entities[index].file, weight)
    restarts = dict.fromkeys(codebase.subject_lines, 0.0)
    for access in codebase.graph.accesses:
        if access.symbol in restarts:
            restarts[access.symbol] += entities.weights.get(access.entity, 0) ** 2
    is_accessed = any(restarts.values())
    handles = codebase.shared(call_network).pagerank(restarts, reverse=True) if is_accessed else {}
    return {
        "defines_entity": defines,
        "named_after_entity": {path: entities.weight_of(stem(path)) for path in codebase.subject},
        "handles_entities": _amounts(_by_file(codebase, handles)),
    }


def _naming(path: str) -> Features:
    own, folders = _singulars(stem(path)), _singulars(folder_of(path))
    nearest = _singulars(posixpath.basename(folder_of(path)))

    def among(words: Sequence[str], name: str) -> bool:
        return not lexicon(f"core_files.{name}").isdisjoint(words)

    return {
        "name_length": log(len(own) or 1),
        "named_as_helper": among(own + nearest, "helpers") or among(folders, "extensions"),
        "named_as_housekeeping": among(own + nearest, "housekeeping"),
        "named_as_main": among(own, "mains"),
        "named_as_engine": among(own + folders, "engines"),
        "view": path.rpartition(".")[2] in lexicon("core_files.views"),
    }


def _singulars(text: str) -> list[str]:
    return [word.removesuffix("s") for word in name_words(text)]


def _by_file(codebase: Codebase, scores: Mapping[str, float]) -> _Column:
    sums: dict[str, float] = defaultdict(float)
    for key, score in scores.items():
        sums[codebase.symbols[key].file] += score
    return sums


def _counts(counts: _Column) -> _Column:
    largest = max(counts.values(), default=0)
    return {path: log_share(count, largest) for path, count in counts.items()}


def _amounts(amounts: _Column) -> _Column:
    largest = max(amounts.values(), default=0) or 1
    return _counts({path: _PERCENT * amount / largest for path, amount in amounts.items()})
