"""Makes a model's text safe to show."""

import unicodedata

from cartographer.redaction import redact_recognised


def sanitised(text: str) -> str:
    """Redacted paragraphs, without characters that are invisible or that a terminal would obey."""
    visible = "".join(c for c in text if c.isspace() or unicodedata.category(c)[0] != "C")
    paragraphs = (" ".join(paragraph.split()) for paragraph in visible.split("\n\n"))
    return redact_recognised("\n\n".join(filter(None, paragraphs)))


def one_line(text: str) -> str:
    """The same on one line, so that it cannot imitate a line of cartographer's output."""
    # Redact before joining, since some secrets are recognised by their line breaks.
    return sanitised(redact_recognised(text)).replace("\n\n", " ")
