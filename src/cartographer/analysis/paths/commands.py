"""Which of a program's commands its documents tell people to type."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from heapq import nlargest

from cartographer.analysis.codebase import Codebase, is_within
from cartographer.analysis.documents import (
    PROSE_SUFFIXES,
    read_document,
    read_readme,
    words_typed_after,
)
from cartographer.analysis.names import name_words, short_name, stem
from cartographer.analysis.paths.wordlists import has_word
from cartographer.analysis.scoring import lexicon
from cartographer.records.graph import Call, Symbol

_MOST_DOCUMENTS = 100
_MOST_PROGRAMS = 3
_INTRODUCTORY_WEIGHT = 3
_SHORTEST_MENU = 5


class TypedCommands:
    """The commands that the documents tell people to type. Get it from `codebase.shared`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    def commonest(self, calls: Sequence[Call]) -> Sequence[Call]:
        """If the calls hold a menu of commands, only the one that is typed most."""
        symbols = self._codebase.symbols
        labels = {
            call: {stem(callee.file).replace("_", "-"), _label(callee)}
            for call in calls
            if has_word((callee := symbols[call.callee]).file, "steps.command_files")
        }
        if len(labels) < _SHORTEST_MENU:
            return calls
        # What most of them are called, such as `run`, is not what a user types to choose one.
        counts = Counter(word for own in labels.values() for word in own)
        typed = {
            call: max((self._typed[w] for w in own if counts[w] <= len(labels) / 2), default=0)
            for call, own in labels.items()
        }
        best = max(typed, key=typed.__getitem__)
        prefix = name_words(symbols[best.callee].name)[:2]
        menu = {
            call
            for call in labels
            if call.site == best.site
            or name_words(symbols[call.callee].name)[:2] == prefix
            or (call.guard == best.guard == "branch" and typed[call])
        }
        if not typed[best] or len(menu) < _SHORTEST_MENU:
            return calls
        name = short_name(symbols[best.callee])
        # Commands also have methods that only describe them.
        runs = has_word(name, "steps.actions") or has_word(name, "steps.command_prefixes")
        return [call for call in calls if call is best or not (runs or call in menu)]

    @cached_property
    def _typed(self) -> Counter[str]:
        """How many documents type each word after the program's name."""
        codebase = self._codebase
        starts = (s for s in codebase.graph.starts if s.kind == "program" and s.name)
        named = (s.name for s in starts if codebase.symbols[s.symbol].file in codebase.subject)
        # A compiled program has no name in its source, but the README opens with it.
        titled = name_words(read_readme(codebase, codebase.focus))[:1]
        programs = list(dict.fromkeys(named))[:_MOST_PROGRAMS] or list(titled)
        typed = Counter(lexicon("journeys.everyday_commands"))
        prose = (path for path in codebase.tree.paths if path.endswith(PROSE_SUFFIXES))
        weights = {
            path: _INTRODUCTORY_WEIGHT if has_word(path, "journeys.introductions") else 1
            for path in prose
            if is_within(path, codebase.focus) and not has_word(path, "journeys.histories")
        }
        for path in nlargest(_MOST_DOCUMENTS, weights, key=lambda p: (weights[p], -p.count("/"))):
            text = read_document(codebase.tree, path)
            words = {word for name in programs for word in words_typed_after(name, text)}
            typed.update(dict.fromkeys(words, weights[path]))
        return typed


def _label(function: Symbol) -> str:
    """What a user would type for `cmd_rev_list`, `NewCmdList` or `do_run`."""
    words = name_words(short_name(function))
    return "-".join(word for word in words if word not in lexicon("steps.command_prefixes"))
