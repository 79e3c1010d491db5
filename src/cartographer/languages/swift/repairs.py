"""Valid Swift that the grammar rejects, rewritten with every offset kept."""

import re

from tree_sitter import Node

from cartographer.languages.syntax import parse

# Words that say nothing about what is called, and that the grammar does not accept everywhere.
_DROPPED = re.compile(
    rb"@(?:Sendable|MainActor|unchecked|retroactive|preconcurrency)\b|\bnonisolated\(\w+\)"
    rb"|(?<!for )(?<!try )\bawait(?= )|^[ \t]*#(?:if|elseif|else|endif|error|warning)\b.*"
    rb"|(?:throws )?-> \w+(?=\)\.self)|(?<=\()_:(?= \w)",
    re.MULTILINE,
)
_EMPTY_TUPLE = re.compile(rb"(?<=[(=:,] )\(\)(?= *[,)\n}])|(?<=\()\(\)(?= *[,)])")


def parse_swift(text: str) -> Node:
    source = text.encode()
    root = parse("swift", source)
    if not root.has_error:
        return root
    source = _DROPPED.sub(lambda found: b" " * len(found[0]), source)
    repaired = parse("swift", _EMPTY_TUPLE.sub(b"[]", source))
    return root if repaired.has_error else repaired
