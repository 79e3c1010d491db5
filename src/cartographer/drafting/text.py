"""One replacement in a file's bytes, stated in terms of the redacted text that a model sees."""

import codecs
import re
from collections import Counter
from contextlib import suppress
from difflib import SequenceMatcher, get_close_matches

from cartographer.agent import ToolError
from cartographer.errors import CartographerError
from cartographer.redaction import HIDDEN, redact
from cartographer.sources.content import decode, encoding_of

INVISIBLE = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""Control codes and marks that reverse text, which could hide lines of a patch from a reviewer."""

_LINE_END = re.compile(r"(\r\n|\r|\n)")
_MARKED_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_MARK_REFUSED = f"{HIDDEN} stands for a secret, and cannot be written; edit the text around it"


class EditError(ToolError, CartographerError):
    """A refused edit. It goes back to the model, or ends the draft if a test run is the cause."""


def replaced(content: bytes, old: str, new: str) -> bytes:
    """The content with `old` replaced. Every other line keeps its bytes."""
    if content and not decode(content):
        raise EditError("the file is not text")
    old, new = _LINE_END.sub("\n", old), _LINE_END.sub("\n", new)
    _refuse_invisible(old, new)
    encoding = _lossless_encoding(content)
    parts = _LINE_END.split(content.decode(encoding))
    lines, ends = parts[::2], parts[1::2]
    ends.append(ends[-1] if ends else "\n")

    # Searching the real text would let a model find a secret by guessing at it.
    shown = redact("\n".join(lines))
    first = shown.count("\n", 0, _position(shown, old))
    span = slice(first, first + old.count("\n") + 1)
    seen = shown.split("\n")[span]
    is_clear_of_secrets = "\n".join(lines[span]).count(old) == 1
    before = lines[span] if is_clear_of_secrets else seen
    after = "\n".join(before).replace(old, new, 1).split("\n")

    real = list(zip(lines, ends, strict=True))
    real[span] = _merged(real[span], before, after)
    remaining = redact("\n".join(line for line, _ in real))
    if remaining.count(HIDDEN) < shown.count(HIDDEN) - old.count(HIDDEN):
        raise EditError("the edit would uncover a secret")
    text = "".join(line + end for line, end in real).removesuffix(real[-1][1])
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as error:
        letter = error.object[error.start]
        raise EditError(f"the file is in {encoding}, which cannot hold {letter!r}") from None


def new_content(text: str) -> bytes:
    if HIDDEN in text:
        raise EditError(_MARK_REFUSED)
    _refuse_invisible("", text)
    return text.encode()


def _refuse_invisible(old: str, new: str) -> None:
    if added := Counter(INVISIBLE.findall(new)) - Counter(INVISIBLE.findall(old)):
        raise EditError(f"{min(added)!r} would be invisible in a review; write it as an escape")


def _position(shown: str, old: str) -> int:
    if not old:
        raise EditError("old is empty; to insert, give a neighbouring line in both old and new")
    position = shown.find(old)
    if position < 0:
        lines = shown.split("\n")
        missing = (line for line in old.split("\n") if line not in shown)
        close = get_close_matches(next(missing, ""), filter(None, lines), n=1)
        hint = f"; line {lines.index(close[0]) + 1} is {close[0]!r}" if close else ""
        raise EditError(f"old is not in the file, and must match exactly, blank lines too{hint}")
    if shown.find(old, position + 1) >= 0:
        raise EditError("old occurs more than once; include more of the lines around it")
    return position


def _merged(
    real: list[tuple[str, str]], before: list[str], after: list[str]
) -> list[tuple[str, str]]:
    """The lines of `after` with their ends. One that is unchanged is taken from the real file."""
    merged = []
    for kind, start, stop, first, last in SequenceMatcher(None, before, after, False).get_opcodes():
        if kind == "equal":
            merged += real[start:stop]
            continue
        # A file may spell out the mark itself, and then it hides nothing.
        own_marks = sum(line.count(HIDDEN) for line, _ in real[start:stop])
        if sum(line.count(HIDDEN) for line in after[first:last]) > own_marks:
            raise EditError(_MARK_REFUSED)
        for place, line in enumerate(after[first:last], start):
            _, end = real[min(place, max(start, stop - 1), len(real) - 1)]
            merged.append((line, end))
    return merged


def _lossless_encoding(content: bytes) -> str:
    """The encoding in which the file is read, named so that it gives back the very same bytes."""
    for encoding in (_MARKED_ENCODINGS.get(content[:2], "utf-8"), encoding_of(content)):
        with suppress(UnicodeError):
            if content.decode(encoding).encode(encoding) == content:
                return encoding
    return "latin-1"
