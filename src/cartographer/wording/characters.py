"""Characters that a terminal or a page would obey instead of showing."""

import re

# Control codes, marks that reverse the direction of text, and the bytes of an undecodable name.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text on one line, with a space or a replacement mark for each such character."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)
