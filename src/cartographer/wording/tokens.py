"""A count of tokens that errs on the high side, and needs no tokenizer."""

import re

# Tokenizers learn common words whole, but cut names at each change of case and into runs of a few
# letters. Some give every digit a token of its own, and any symbol may stand alone.
_PIECE = re.compile(
    r"""
      \b[A-Z]?[a-z]{1,4} | [A-Z]?[a-z]{1,3} | \b[A-Z]{2}  # Letters.
    | [ ]{2,8} | [ ](?![A-Za-z])                          # A space before a word is part of it.
    | [\x00-\x1f!-\x7f]
    """,
    re.VERBOSE,
)


def estimate_tokens(text: str) -> int:
    # Outside ASCII, a tokenizer may fall back on one token for each byte.
    other_bytes = len(text.encode(errors="replace")) - len(text.encode("ascii", errors="ignore"))
    return len(_PIECE.findall(text)) + other_bytes
