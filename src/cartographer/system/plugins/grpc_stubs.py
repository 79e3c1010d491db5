"""Calls on gRPC's stubs in Java, Kotlin and C#, whose classes are generated during the build.

Only the way a stub's class is spelt tells which service it belongs to.
"""

import re
from collections.abc import Iterator

from cartographer.frameworks.rules import Framework
from cartographer.linking.values import External
from cartographer.records import expressions as form
from cartographer.records.endpoints import Endpoint
from cartographer.records.expressions import plain_name
from cartographer.system.findings import Findings
from cartographer.system.program import Program
from cartographer.system.reader import Reader
from cartographer.system.terms import Call, Term

_STUB = re.compile(
    r"""(?:.*\.)?(?:
      (?P<dotnet>\w+)\.(?P=dotnet)Client
    | (?:Mutiny)?(?P<factory>\w+)Grpc\.new\w*Stub
    | (?:Mutiny)?(?P<outer>\w+)Grpc(?:Kt)?\.\w+Stub
    | (?P<imported>[A-Z]\w*?)(?:Blocking|Future|Coroutine)Stub
    )""",
    re.VERBOSE,
)
# These give a stub with other options, as `withDeadlineAfter` does.
_OPTION = re.compile(r"[wW]ith[A-Z]")
_DEEPEST = 6


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    program = reader.program
    for unit in program.own_units:
        services: dict[form.Expression | None, str] = {}
        for number, site in enumerate(unit.facts.sites):
            callee, method = site.callee, plain_name(site.callee)
            if site.kind != "call" or type(callee) is not form.Attribute or _OPTION.match(method):
                continue
            if callee.of not in services:
                services[callee.of] = next(_services(program, Term(unit, callee.of), 0), "")
            if service := services[callee.of]:
                key = f"{service}/{method.removesuffix('Async')}"
                where = program.place_of(Call(unit, number))
                findings.endpoints.append(
                    Endpoint("rpc", "uses", key, *where, framework=framework.name)
                )


def _services(program: Program, value: Term, depth: int) -> Iterator[str]:
    """The service of a stub, from its declared type or from how it was made."""
    if depth > _DEEPEST:
        return
    if call := value.call:
        callee = call.site.callee
        yield from _named_by(program, value.at(callee))
        if type(callee) is form.Attribute and _OPTION.match(callee.name):
            yield from _services(program, value.at(callee.of), depth + 1)
        for function in filter(None, (each.function for each in program.invocations(call))):
            yield from _named_by(program, Term(function.unit, function.definition.returns.declared))
    for slot in program.slots(value):
        declared = Term(slot.unit, slot.variable.declared)
        yield from _named_by(program, declared)
        annotations = program.decorators(Term(slot.unit, slot))
        if any(plain_name(each.site.callee) == "GrpcClient" for each in annotations):
            yield plain_name(slot.variable.declared)
        for held in () if declared.node else slot.variable.values:
            if type(held) is form.Result:
                yield from _services(program, Term(slot.unit, held), depth + 1)


def _named_by(program: Program, named: Term) -> Iterator[str]:
    node = named.node
    if not isinstance(node, (form.Name, form.Attribute)):
        return
    if type(node) is form.Attribute:
        spellings = [f"{plain_name(node.of)}.{plain_name(node)}"]
    else:
        # An import or an alias may hold the rest of the name.
        meanings = program.names.resolve(named.unit, node)
        spellings = [plain_name(node), *[each.name for each in meanings if type(each) is External]]
    for found in filter(None, map(_STUB.fullmatch, spellings)):
        yield next(filter(None, found.groups()))
