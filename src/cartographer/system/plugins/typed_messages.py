"""Where handlers are chosen by class, the code that creates a message counts as its sender.

Messages often pass through an outbox or a list of pending events, which no call leads out of.
"""

from cartographer.frameworks.rules import Framework
from cartographer.linking.values import ClassValue
from cartographer.records.endpoints import Endpoint, identity
from cartographer.system.findings import Findings
from cartographer.system.reader import Reader


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    program = reader.program
    own = [each for each in findings.endpoints if each.framework == framework.name]
    handled = {each.key: each.via for each in own if each.side == "serves"}
    sent = {(each.symbol, each.key) for each in own if each.side == "uses"}

    def keys(cls: ClassValue) -> list[str]:
        names = [(each.definition.name, each.identifier) for each in program.names.lineage(cls)]
        return [key for name, place in names for key in (name, identity(name, place or ""))]

    for callers in program.callers.values() if handled else ():
        for call, invocation in callers:
            if invocation.made is None or call.site.kind != "new" or call.unit.guest:
                continue
            symbol = program.symbol_at(call)
            for key in keys(invocation.made.cls):
                if key in handled and (symbol, key) not in sent:
                    sent.add((symbol, key))
                    where = (symbol, call.unit.path, call.site.line)
                    findings.endpoints.append(
                        Endpoint(handled[key], "uses", key, *where, framework=framework.name)
                    )
