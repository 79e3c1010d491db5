"""Hides credentials in a repository's text.

Two places apply it to everything that leaves cartographer: the API redacts each result, and the
agent each prompt. Other code calls it only before cutting text, since half a secret has no shape.
"""

from cartographer.redaction.redactor import Redactor
from cartographer.redaction.spans import HIDDEN

__all__ = ["HIDDEN", "Redactor", "redact", "redact_recognised"]


def redact(code: str) -> str:
    """Redact code when the repository's names are not at hand."""
    return Redactor().code(code)


def redact_recognised(text: str) -> str:
    """Hide only what is known to be a secret, as suits the user's own words."""
    return Redactor().recognised(text)
