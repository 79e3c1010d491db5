"""Calls on the client stubs that are generated for a service, as in `carts.GetCart(ctx, id)`.

A stub's methods have no fixed names, and its code is often not in the repository. So a mark selects
each call that makes a stub, and its `name` is the template of the service's name.
"""

from functools import partial

from cartographer.frameworks.rules import Framework
from cartographer.records.endpoints import Endpoint
from cartographer.records.expressions import Applied, Attribute, plain_name
from cartographer.system.findings import Findings
from cartographer.system.reader import Reader
from cartographer.system.terms import Call, Term

# A stub that a function is given comes from one of its first few callers, if from any.
_MOST_READINGS = 4


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    makers = {
        match.term.call: service
        for rule, match in reader.selected(framework.mark)
        for service in reader.each_at(rule, match, lambda r, m: reader.text(m.term, r.name))
    }
    types = {f"{service}Client": service for service in makers.values()}
    program = reader.program
    # A generated gateway calls every procedure, which tells a reader nothing.
    callers = [unit for unit in program.own_units if ".pb." not in unit.path]
    for unit in callers if makers else ():
        for number, site in enumerate(unit.facts.sites):
            call, callee = Call(unit, number), site.callee
            if site.kind != "call" or type(callee) is not Attribute or not site.arguments:
                continue
            if call in makers or reader.gives_text(call):
                continue
            read = partial(_service, reader, makers, types, call.term.at(callee.of))
            services = reader.evaluator.choices.explore(read, _MOST_READINGS)
            for service in dict.fromkeys(filter(None, services)):
                key, where = f"{service}/{plain_name(callee)}", program.place_of(call)
                use = Endpoint("rpc", "uses", key, *where, framework=framework.name)
                findings.endpoints.append(use)


def _service(
    reader: Reader, makers: dict[Call | None, str], types: dict[str, str], stub: Term
) -> str | None:
    """A declared type settles it. Failing that, the stub is followed back to where it was made."""
    for slot in reader.program.slots(stub):
        if slot.variable.declared is not None:
            declared = slot.variable.declared
            named = Term(slot.unit, declared.of if type(declared) is Applied else declared)
            # The type may be imported under another name.
            origin = reader.evaluator.origin(named).node
            return types.get(plain_name(origin if type(origin) is Attribute else declared))
    for term in reader.evaluator.calls_behind(stub):
        if term.call in makers:
            return makers[term.call]
    return None
