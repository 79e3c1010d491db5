"""One file as language-neutral facts."""

from msgspec import Struct


class Facts(Struct):
    """Scopes, bindings and call sites."""

    has_errors: bool = False
