"""Has a model choose among the map's candidates and write about them, and holds it to the index."""

from cartographer.narration.asking import ASKING_TOKENS, ask
from cartographer.narration.choosing import choose
from cartographer.narration.narrator import NARRATION_TOKENS, narrate
from cartographer.narration.reordering import PLACES_REORDERED, REORDERING_TOKENS, reorder
from cartographer.narration.subject import Subject

__all__ = [
    "ASKING_TOKENS",
    "NARRATION_TOKENS",
    "PLACES_REORDERED",
    "REORDERING_TOKENS",
    "Subject",
    "ask",
    "choose",
    "narrate",
    "reorder",
]
