"""Has a model write prose about the map, and keeps it only if its citations and names are real."""

from cartographer.narration.asking import ASKING_TOKENS, ask
from cartographer.narration.narrator import NARRATION_TOKENS, narrate
from cartographer.narration.subject import Subject

__all__ = ["ASKING_TOKENS", "NARRATION_TOKENS", "Subject", "ask", "narrate"]
