"""The map's data and the queries into a model's prose, which is kept only if its claims check."""

from cartographer.narration.asking import ASKING_TOKENS, ask
from cartographer.narration.narrator import NARRATION_TOKENS, narrate
from cartographer.narration.subject import Subject

__all__ = ["ASKING_TOKENS", "NARRATION_TOKENS", "Subject", "ask", "narrate"]
