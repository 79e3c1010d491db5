"""GraphQL's maps of resolvers, and the operations that clients send to them."""

from collections.abc import Iterator
from functools import partial

from cartographer.frameworks.rules import Framework
from cartographer.linking.values import FunctionValue
from cartographer.manifests.graphql import root_fields
from cartographer.records.endpoints import UNKNOWN, Endpoint
from cartographer.records.expressions import Defined
from cartographer.records.facts import Class
from cartographer.system.findings import Findings
from cartographer.system.reader import Reader
from cartographer.system.terms import Definition, Term

_ROOT_TYPES = ("Query", "Mutation", "Subscription")


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    program = reader.program
    for resolvers, root in _resolver_maps(reader):
        for field, handler in reader.each(partial(_resolver, reader, resolvers, root)):
            where = (program.symbol_of(handler), handler.unit.path, handler.definition.line)
            key = f"{root}/{field}"
            findings.endpoints.append(
                Endpoint("rpc", "serves", key, *where, "", "", framework.name)
            )
    for call in filter(None, (term.call for term in reader.marked(framework, "operation"))):
        where = program.place_of(call)
        for root, field in _fields_asked(reader, call.term):
            key = f"{root}/{field}"
            findings.endpoints.append(Endpoint("rpc", "uses", key, *where, "", "", framework.name))


def _resolver_maps(reader: Reader) -> Iterator[tuple[Term, str]]:
    """Each object literal that has a member named after a root type."""
    for unit in reader.program.own_units:
        for index, scope in enumerate(unit.facts.scopes):
            if type(scope) is Class and scope.kind == "object":
                roots = filter(scope.variables.__contains__, _ROOT_TYPES)
                yield from ((Term(unit, Defined(index)), root) for root in roots)


def _resolver(reader: Reader, resolvers: Term, root: str) -> tuple[str, Definition] | None:
    picker = f"{root}.@values.subscribe|{root}.@values.resolve|{root}.@values"
    handler = reader.handler(resolvers, picker)
    # Apollo's cache has a `Query` too, whose members are objects.
    if type(handler) is not FunctionValue:
        return None
    return (reader.text(resolvers, f"${{{root}.@keys}}"), handler)


def _fields_asked(reader: Reader, call: Term) -> Iterator[tuple[str, str]]:
    """An unknown part of a document is a fragment that is put in."""
    for text in reader.texts(call, "${0.query|0.mutation|0.document|0.@text}"):
        document = text.replace(UNKNOWN, "")
        if "{" in document:
            yield from root_fields(document)
