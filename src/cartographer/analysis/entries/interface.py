"""Entry points that other code calls: a library's principal API."""

import re
from collections import Counter
from collections.abc import Sequence
from math import sqrt

from msgspec.structs import replace

from cartographer.analysis.codebase import TYPES, Codebase, grouped
from cartographer.analysis.entries.entry import Entry
from cartographer.analysis.entries.mentions import Mentions
from cartographer.analysis.names import stem
from cartographer.analysis.reach import Reach
from cartographer.records.graph import Symbol

# With these, a name that is never mentioned is still told apart by its reach, and the reverse.
_LEAST_MENTION = 0.1
_LEAST_REACH = 0.01
# The project's own programs use its library as any user would.
_PROGRAM_MENTION = 0.3
# A main function may be a few lines that only set things up, so reach counts for less than mention.
_REACH_POWER = 0.35
# A library's main export often bears its name.
_NAMESAKE_BONUS = 3.0
# Tests and guides often name failures, clean-up, add-ons and testing aids, but nobody starts there.
_ASIDE = re.compile(
    r"(?:error|exception|warning)s?(?:\.\w+::|$)|_(?:free|close|destroy|finalize|release)$"
    r"|(?:deprecated|helpers|legacy|middlewares?)/"
    r"|(?:mocks?|test(?:ing|[-_]?(?:support|utils?|helpers?))?)/|(?<![a-z])test(?:ing)?(?:\.\w+::|$)",
    re.IGNORECASE,
)
_ASIDE_DISCOUNT = 0.1
# A function that the project's own files call all the time is a helper, whoever else may call it.
_HELPER_POWER = 0.4
# A file's other names add to its claim, but many small helpers must not beat one main export.
_RUNNER_UP_SHARE = 0.5
# Files that fall this far behind the best are the rest of the API, not its principal part.
_LEAST_SHARE_OF_BEST = 0.1
_MOST_FILES = 5


def exported(codebase: Codebase, project: str) -> list[Entry]:
    """The names that the project exports, and those that code outside the focus uses."""
    entries: dict[str, Entry] = {}
    for start in codebase.graph.starts:
        symbol = codebase.symbols[start.symbol]
        is_data_shape = symbol.kind == "interface" and not codebase.members_of[symbol.id]
        can_run = symbol.kind != "module" and not is_data_shape
        if start.origin == "export" and can_run and codebase.is_subject(symbol):
            # A default export has no name of its own, and may be an anonymous function.
            file = stem(symbol.file)
            names = (start.name, file if is_namesake(file, project) else symbol.name, file)
            name = next((name for name in names if name not in ("", "default")), symbol.name)
            entries.setdefault(symbol.id, Entry(symbol, "api", name, start))
    if codebase.focus:
        for symbol in _top_level(codebase):
            if any(user not in codebase.subject for user in codebase.users_of[symbol.id]):
                entries.setdefault(symbol.id, Entry(symbol, "api", symbol.name, basis="used"))
    return list(entries.values())


def uncalled(codebase: Codebase) -> list[Entry]:
    """Where nothing declares an entry point, execution must start at what nothing else uses."""
    scripts = [
        Entry(symbol, "program", "", basis="uncalled")
        for symbol in codebase.subject_symbols
        if symbol.kind == "module"
        and any(call.rule != "decorator" for call in codebase.calls_from[symbol.id])
        and not codebase.imports_to[symbol.file]
    ]
    return scripts + [
        Entry(symbol, "api", symbol.name, basis="uncalled")
        for symbol in _top_level(codebase)
        if symbol.public and not codebase.users_of[symbol.id] and not codebase.calls_to[symbol.id]
    ]


def principal(
    codebase: Codebase, names: Sequence[Entry], reach: Reach, mentions: Mentions, project: str
) -> list[tuple[Entry, float]]:
    """The few files that users meet first, each under its best name and scored from 0 to 1."""
    if not names:
        return []
    spellings = Counter(
        name.rpartition(".")[2] for name in {s.name for s in codebase.graph.symbols}
    )
    starts = (start for start in codebase.graph.starts if start.kind == "program")
    programs = {codebase.symbols[start.symbol].file for start in starts}

    def importance(entry: Entry) -> float:
        name, symbol = short_name(entry), entry.symbol
        users = codebase.users_of[symbol.id]
        # A mention of a name that many symbols bear, such as `new`, may mean any of them.
        mention = mentions.weight(name) / sqrt(max(1, spellings[name]))
        mention += _LEAST_MENTION if programs.isdisjoint(users) else _PROGRAM_MENTION
        score = mention * (reach.share([symbol]) + _LEAST_REACH) ** _REACH_POWER
        if is_namesake(name, project):
            score *= _NAMESAKE_BONUS
        if _ASIDE.search(symbol.id):
            score *= _ASIDE_DISCOUNT
        if symbol.kind == "function":
            score /= (1 + len(users - programs)) ** _HELPER_POWER
        return round(float(score), 9)

    ranked = sorted(((entry, importance(entry)) for entry in names), key=lambda pair: -pair[1])
    files = []
    for names_in_file in grouped(ranked, lambda pair: pair[0].symbol.file).values():
        # Overloads share a name, and the best of them stands for all.
        group = [same[0] for same in grouped(names_in_file, lambda pair: pair[0].name).values()]
        best, *others = (entry for entry, _ in group)
        score = sum(score * _RUNNER_UP_SHARE**place for place, (_, score) in enumerate(group))
        files.append((replace(best, handlers=tuple(others)), score))
    files.sort(key=lambda pair: -pair[1])
    # Presets and variants of one main export bear its name, and tell nothing more.
    files = [same[0] for same in grouped(files, lambda pair: pair[0].name).values()]
    shares = [(entry, score / files[0][1]) for entry, score in files[:_MOST_FILES]]
    return [(entry, share) for entry, share in shares if share >= _LEAST_SHARE_OF_BEST]


def short_name(entry: Entry) -> str:
    return entry.name.replace("::", ".").rpartition(".")[2]


def is_namesake(name: str, project: str) -> bool:
    """Whether a name is the project's own, apart from case, punctuation and any scope before it."""
    return "" != _letters(name) == _letters(project.rpartition("/")[2])


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _top_level(codebase: Codebase) -> list[Symbol]:
    return [
        symbol
        for symbol in codebase.subject_symbols
        if symbol.kind in ("function", *TYPES) and not symbol.owner
    ]
