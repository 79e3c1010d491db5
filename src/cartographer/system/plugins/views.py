"""Treats making a view as a call of the members through which its framework shows it.

Those are the members that a framework's file marks as `shown`.
"""

from cartographer.frameworks.rules import Framework
from cartographer.linking.definitions import functions_in
from cartographer.linking.values import ClassValue, Invocation, Method, Slot
from cartographer.records import graph
from cartographer.system.findings import Findings
from cartographer.system.reader import Reader


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    program, shown = reader.program, dict[ClassValue | None, list[str]]()
    for member in reader.marked(framework, "shown"):
        if type(member.node) is Slot and member.context.receiver:
            symbols = [each.identifier for each in functions_in(member.node) if each.identifier]
            for cls in program.classes(member.context.receiver):
                shown.setdefault(cls, []).extend(symbols)
    for callers in program.callers.values():
        for call, invocation in callers:
            for symbol in shown.get(_made_by(invocation), ()):
                site, maker = call.site, program.symbol_at(call)
                findings.handed.append(
                    graph.Call(maker, symbol, site.line, "handed", call.number, site.guard)
                )


def _made_by(invocation: Invocation) -> ClassValue | None:
    if invocation.made:
        return invocation.made.cls
    # A named constructor is reached as a member of its class.
    target = invocation.target
    if type(target) is not Method or not target.unbound:
        return None
    definition = target.function.definition
    return target.owner if definition.kind == "constructor" else None
