"""An entity matters as much as the source, the tests and the user interface speak of it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from string import ascii_letters

from inflection import pluralize, singularize

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.names import name_words
from cartographer.analysis.offsets import lines_at, occurrences
from cartographer.records.entities import Entity

# Nearly all code names these, whatever the application is for.
_COMMON = frozenset({"user", "account", "setting", "config", "configuration"})
_COMMON_DISCOUNT = 0.5
_SUFFIX = re.compile(r"(?<=[a-z])(?:Model|Entity|Table)$")
_ENGLISH_STRINGS = re.compile(
    r"(?:(?:^|[/._])en(?:[-_](?:US|GB))?(?:/.*)?|/messages)"
    r"\.(?:json|ya?ml|po|xlf|properties|php|ftl|toml)$|/values/strings\.xml$"
)
# A notice at the top of every file would speak for `License`, `Permission` and `Version`.
_OPENING_COMMENTS = re.compile(r"\A(?:\s+|<\?php|/\*(?s:.*?)\*/|(?://|#).*)*+")
# Splitting bytes is many times faster than a search for identifiers.
_ONLY_LETTERS = bytes(c if chr(c) in ascii_letters + "_" else ord(" ") for c in range(256))
# Shares of files are compared, so a sample of a large project says as much as all of it.
_MOST_FILES = 1_500
_MOST_WORDS = 4


def weigh(codebase: Codebase, entities: Mapping[int, Entity]) -> dict[int, float]:
    names = EntityNames(entities)
    tests = [file.path for file in codebase.graph.files if file.role == "test"]
    strings: Counter[int] = Counter()
    for path in filter(_ENGLISH_STRINGS.search, codebase.tree.paths):
        strings.update(names.among(name_words(codebase.tree.read(path))))
    uses = {(each.entity, each.symbol) for each in codebase.graph.accesses}
    signals = (
        names.files_naming(_sample(codebase, [*codebase.subject])),
        names.files_naming(_sample(codebase, tests)),
        strings,
        # An entity that is named by a common word, such as `Link`, is seldom queried as often.
        Counter(entity for entity, _ in uses),
    )
    scores = dict.fromkeys(entities, 0.0)
    for counts in signals:
        largest = max(counts.values(), default=1)
        for index in entities:
            scores[index] += counts[index] / largest
    for index, entity in entities.items():
        if singularize(_SUFFIX.sub("", entity.name).lower()) in _COMMON:
            scores[index] *= _COMMON_DISCOUNT
    best = max(scores.values()) or 1
    order = sorted(scores, key=lambda index: (-scores[index], entities[index].name))
    return {index: scores[index] / best for index in order}


def _sample(codebase: Codebase, paths: list[str]) -> Iterator[str]:
    chosen = paths[:: 1 + len(paths) // _MOST_FILES]
    return (_OPENING_COMMENTS.sub("", codebase.text(path)) for path in chosen)


class EntityNames:
    def __init__(self, entities: Mapping[int, Entity]) -> None:
        self._by_spelling: dict[str, list[int]] = {}
        for index, entity in entities.items():
            singular = singularize("".join(name_words(_SUFFIX.sub("", entity.name))))
            for spelling in {singular, pluralize(singular), "".join(name_words(entity.name))}:
                self._by_spelling.setdefault(spelling, []).append(index)
        # Whatever holds `notes` holds `note` too.
        self._stems = [
            each
            for each in self._by_spelling
            if not any(each[:n] in self._by_spelling for n in range(1, len(each)))
        ]
        self._beginnings = {each[: n + 1] for each in self._by_spelling for n in range(len(each))}

    def files_naming(self, texts: Iterable[str]) -> Counter[int]:
        files = [set(t.encode(errors="replace").translate(_ONLY_LETTERS).split()) for t in texts]
        named = {
            identifier: entities
            for identifier in self._with_a_spelling(list(set().union(*files)))
            if (entities := tuple(self.among(name_words(identifier.decode()))))
        }
        naming = set(named)
        by_file = ({index for each in naming & own for index in named[each]} for own in files)
        return Counter(chain.from_iterable(by_file))

    def _with_a_spelling(self, identifiers: list[bytes]) -> set[bytes]:
        """One search of them all for each spelling is much quicker than one search of each."""
        text = b"\n".join(identifiers).decode().lower().replace("_", "")
        starts = sorted(start for each in self._stems for start in occurrences(each, text))
        return {identifiers[line - 1] for line in lines_at(text, starts)}

    def among(self, words: tuple[str, ...]) -> Iterator[int]:
        """The longest name wins, so `DocumentType` does not count for `Document`."""
        end = 0
        for start, word in enumerate(words):
            if word not in self._beginnings or start < end:
                continue
            for length in range(min(_MOST_WORDS, len(words) - start), 0, -1):
                if found := self._by_spelling.get("".join(words[start : start + length])):
                    yield from found
                    end = start + length
                    break
