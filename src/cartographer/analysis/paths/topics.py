"""What a project is about, by its description and its entities."""

from collections.abc import Set

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entities import Entities
from cartographer.analysis.names import word_set, word_stem
from cartographer.analysis.overview import introduce
from cartographer.analysis.paths.wordlists import has_word, theme
from cartographer.analysis.scoring import lexicon

# The README says what a product is for within this many words.
_OPENING_WORDS = 80


class Topics:
    """The words that a project is about.

    Each method takes the `theme` of some names.
    """

    def __init__(self, codebase: Codebase) -> None:
        name, description, opening = introduce(codebase)
        self._description = set(map(word_stem, word_set(f"{name} {description}")))
        self._opening = set(map(word_stem, word_set(" ".join(opening.split()[:_OPENING_WORDS]))))
        self.is_about_serving = has_word(description, "journeys.serving")
        usual = lexicon("journeys.housekeeping")
        self._housekeeping = {word for word in usual if word_stem(word) not in self._description}
        self._entities: dict[frozenset[str], float] = {}
        for index, weight in codebase.shared(Entities).weights.items():
            words = theme(codebase.graph.entities[index].name) - {"entity", "model"}
            if not words <= self._housekeeping:
                self._entities.setdefault(words, weight)

    def is_housekeeping(self, words: Set[str]) -> bool:
        """Whether any application might have it, and this one does not say that it is for that."""
        return not self._housekeeping.isdisjoint(words)

    def described(self, words: Set[str]) -> float:
        """The share of the words that are in the description and in the README's opening."""
        stems = [word_stem(word) for word in words - self._housekeeping]
        found = sum((each in self._description) + (each in self._opening) for each in stems)
        return found / (2 * len(words) or 1)

    def entity(self, words: frozenset[str]) -> float:
        """The weight of the entity of just that name, as a share of the main one's."""
        weight = self._entities.get(words, 0)
        return weight and weight / next(iter(self._entities.values()))
