"""Routes that are declared only in an OpenAPI document, from which the build generates code."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from cartographer.frameworks import rules
from cartographer.records.endpoints import Endpoint, Operation
from cartographer.records.spelling import letters
from cartographer.system.addresses import route_path
from cartographer.system.findings import Findings, nearest
from cartographer.system.reader import Reader
from cartographer.system.selection import Match


def implementations(reader: Reader) -> Iterator[Endpoint]:
    """The methods that may implement an operation. Each key is only the prefix that code gives."""
    for rule, match in reader.matches(rules.Operation):
        yield from reader.each_at(rule, match, partial(_implementation, reader))


def _implementation(reader: Reader, rule: rules.Operation, match: Match) -> Endpoint | None:
    handler = reader.handler(match.term, "@target")
    if handler is None or handler.definition.abstract or not handler.definition.public:
        return None
    where = (reader.program.symbol_of(handler), handler.unit.path, handler.definition.line)
    prefix, framework = reader.text(match.term, rule.path), reader.framework_of[rule].name
    return Endpoint("http", "serves", prefix, *where, "", handler.definition.name, framework)


def add_operation_routes(findings: Findings, operations: Sequence[Operation]) -> None:
    """Where the code gives no prefix, the document's own base is used."""
    by_name = defaultdict(list)
    for operation in operations:
        by_name[letters(operation.name)].append(operation)
    served = {each.symbol for each in findings.served if each.kind == "routes"}
    for method in findings.implementations:
        namesakes = by_name[letters(method.name.removesuffix("Async"))]
        index = nearest(method.file, [each.file for each in namesakes])
        if index is not None and method.symbol not in served:
            served.add(method.symbol)
            operation = namesakes[index]
            path = route_path([method.key.strip("/") or operation.base, operation.path])
            findings.add_route(replace(method, key=path, method=operation.method, name=""))
