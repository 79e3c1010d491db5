"""A digest of each definition's text, which stays the same when the definition only moves."""

from array import array
from hashlib import blake2b
from zlib import crc32

from cartographer.records.facts import Class, Facts, Function


def add_digests(facts: Facts, text: str) -> None:
    """An anonymous function has one too, since a framework's rule may name it."""
    definitions = [
        scope
        for scope in facts.scopes
        if type(scope) is Function or (type(scope) is Class and scope.name)
    ]
    if not definitions:
        return
    # Each line is read once, however many definitions lie around it.
    lines = array("I", map(crc32, text.encode(errors="replace").split(b"\n")))
    for scope in definitions:
        first = scope.line
        for site in scope.decorators:
            first = min(first, facts.sites[site].line)
        scope.digest = blake2b(lines[first - 1 : scope.end_line], digest_size=8).hexdigest()
