"""One file's bytes into its encoded facts. This is what a worker runs."""

import sys

import msgspec

from cartographer import languages
from cartographer.extraction.digests import add_digests
from cartographer.records.facts import Facts
from cartographer.records.files import Cause
from cartographer.sources.content import decode_as, encoding_of


class Lowered(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """What a worker returns for one file.

    The facts stay encoded, since only a dialect that must be linked again needs them.
    """

    facts: bytes  # Empty if the file failed.
    problems: list[Cause] = []
    encoding: str = ""  # As detected, which spares every later reader detecting it again.


decode_lowered = msgspec.msgpack.Decoder(Lowered).decode
decode_facts = msgspec.msgpack.Decoder(Facts).decode


def warm_up() -> bytes:
    """Load what every file needs. The detector of encodings reads its models on first use."""
    return encoding_of(b" ").encode()


def lower(language: str, suffix: str, outline: bool, content: bytes) -> bytes:
    """An encoded `Lowered`. Of an `outline`, only the imports are wanted."""
    encoding = encoding_of(content)
    text = decode_as(content, encoding)
    try:
        if outline:
            text = languages.load(language).outline(text)
        facts = languages.load(language).lower(suffix, text)
        add_digests(facts, text)
        encoded = msgspec.msgpack.encode(facts)
    except RecursionError:
        return msgspec.msgpack.encode(Lowered(b"", ["too deeply nested"]))
    for fault in facts.faults:
        print(f"{language}: {fault}", file=sys.stderr)
    problems: list[Cause] = ["parser failed in part"] if facts.faults else []
    # An outline is cut out by a pattern, so its errors need not be the file's.
    if facts.has_errors and not outline:
        problems.append("syntax errors")
    return msgspec.msgpack.encode(Lowered(encoded, problems, encoding))
