"""What speaks for and against each file being core. docs/ranking.md describes the features."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import chain
from math import log, log1p

from cartographer.analysis.codebase import INDEX_STEMS, TYPES, Codebase
from cartographer.analysis.entities import Entities
from cartographer.analysis.entries import Entry
from cartographer.analysis.entries.mentions import Mentions
from cartographer.analysis.names import family_of, folder_of, name_words, stem
from cartographer.analysis.pagerank import pagerank
from cartographer.analysis.scoring import Features, lexicon, log_share

# An amount has no unit to count in, so it is counted in hundredths of the largest.
_PERCENT = 100
# Depth is counted from the shallowest among this many of the most central files.
_LEADING_FILES = 20

_Column = Mapping[str, float]
"""One feature's value for each file. A missing file has 0."""


def describe_files(
    codebase: Codebase,
    entries: Sequence[Entry],
    centrality: Mapping[str, float],
    drives: Mapping[str, float],
) -> dict[str, Features]:
    best_symbol = {
        path: max((centrality.get(symbol.id, 0) for symbol in codebase.symbols_in[path]), default=0)
        for path in codebase.subject
    }
    columns = {
        "best_symbol": _amounts(best_symbol),
        "drives": _amounts(_by_file(codebase, drives)),
        **_structure(codebase),
        **_data(codebase),
    }
    leading = nlargest(_LEADING_FILES, best_symbol, key=best_symbol.__getitem__)
    top = min((path.count("/") for path in leading), default=0)
    main = {family_of(codebase.files[entry.symbol.file].language) for entry in entries[:1]}
    return {
        path: {
            **{name: column.get(path, 0) for name, column in columns.items()},
            **_naming(path),
            "depth": log1p(max(0, path.count("/") - top)) / 2,
            "other_language": family_of(file.language) not in main,
        }
        for path, file in codebase.subject.items()
    }


def _structure(codebase: Codebase) -> dict[str, _Column]:
    graph, files, symbols = codebase.graph, codebase.subject, codebase.symbols
    # The users of a header also count for the source file of the same name.
    users: Counter[str] = Counter()
    for path, count in Counter(chain.from_iterable(codebase.files_used_by.values())).items():
        whole = posixpath.splitext(path)[0]
        users[whole] = max(users[whole], count)
    defined = {k: n for k, n in codebase.subject_lines.items() if symbols[k].kind != "module"}
    mentions = codebase.shared(Mentions)
    shown = {s.id: mentions.weight(s.name) for s in codebase.subject_symbols if s.kind in TYPES}
    served = (each for each in graph.endpoints if each.side == "serves")
    effects = (each for each in graph.exits if each.kind in ("network", "files", "process"))
    return {
        "users": _counts({path: users[posixpath.splitext(path)[0]] for path in files}),
        "uses": _counts({path: len(codebase.files_used_by[path]) for path in files}),
        "lines": _amounts({path: file.lines for path, file in files.items()}),
        "defined_lines": _amounts(_by_file(codebase, defined)),
        "shown": _amounts(_by_file(codebase, shown)),
        "registers": _counts(Counter(e.file for e in served if e.file != symbols[e.symbol].file)),
        "effects": _counts(
            Counter(symbols[e.caller].file for e in effects if symbols[e.caller].file in files)
        ),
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
    handles = pagerank(codebase.call_weights, restarts, reverse=True) if is_accessed else {}
    return {
        "defines_entity": defines,
        "named_after_entity": {path: entities.weight_of(stem(path)) for path in codebase.subject},
        "folder_entity": {
            path: entities.weight_of(stem(folder_of(path))) for path in codebase.subject
        },
        "handles_entities": _amounts(_by_file(codebase, handles)),
    }


def _naming(path: str) -> Features:
    own, folders = name_words(stem(path)), name_words(folder_of(path))
    nearest = name_words(posixpath.basename(folder_of(path)))

    def among(words: Sequence[str], name: str) -> bool:
        return not lexicon(f"core_files.{name}").isdisjoint(words)

    return {
        "name_length": log(len(own) or 1),
        "index": stem(path) in (*INDEX_STEMS, "base", *nearest),
        "named_as_helper": among(own, "helpers"),
        "in_helper_folder": among(nearest, "helpers") or among(folders, "extensions"),
        "named_as_account": among(own, "accounts"),
        "named_as_main": among(own, "mains"),
        "named_as_engine": among((*own, *folders), "engines"),
        "view": path.rpartition(".")[2] in lexicon("core_files.views"),
    }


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
