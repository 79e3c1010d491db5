"""Hides credentials in a repository's text.

Two places apply it to everything that leaves cartographer: the API redacts each result, and the
agent each prompt. Other code calls it only before cutting text, since half a secret has no shape,
and before joining it, since a value is then parted from its name.
"""

from functools import lru_cache

from cartographer.redaction.named import named_secrets
from cartographer.redaction.redactor import Redactor
from cartographer.redaction.spans import HIDDEN
from cartographer.redaction.unfamiliar import words_in

__all__ = ["HIDDEN", "Redactor", "is_secret", "redact", "redact_recognised"]

_WITHOUT_NAMES = Redactor()


def redact(code: str) -> str:
    """Redact code when the repository's names are not at hand."""
    return _WITHOUT_NAMES.code(code)


def redact_recognised(text: str) -> str:
    """Hide only what is known to be a secret, as suits the user's own words."""
    return _WITHOUT_NAMES.recognised(text)


@lru_cache(maxsize=4096)
def is_secret(name: str, value: str) -> bool:
    """Whether a variable holds a secret, and not a path or a label, as `TOKEN = "token"` does."""
    if value.startswith("/") or "://" in value or not any(named_secrets(f'{name} = "{value}"')):
        return False
    return words_in(name).isdisjoint(words_in(value))
