"""A digest of each definition's text, which stays the same when the definition only moves."""

from hashlib import blake2b

from cartographer.records.facts import Class, Facts, Function


def add_digests(facts: Facts, text: str) -> None:
    lines = text.split("\n")
    for scope in facts.scopes:
        if (type(scope) is Function or type(scope) is Class) and scope.name:
            first = min([scope.line, *[facts.sites[site].line for site in scope.decorators]])
            body = "\n".join(lines[first - 1 : scope.end_line]).encode(errors="replace")
            scope.digest = blake2b(body, digest_size=8).hexdigest()
