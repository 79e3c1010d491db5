"""Joins each send on a channel to the receives on that channel.

Marks named `make`, `send` and `receive` select the calls. A channel is known by the call that made
it, which gives either the channel or its two ends.
"""

from collections.abc import Iterator
from functools import partial

from cartographer.frameworks.rules import RECEIVER, Framework, Mark
from cartographer.linking.values import FunctionValue
from cartographer.records import expressions as form
from cartographer.records.endpoints import Endpoint, identity
from cartographer.system.findings import Findings
from cartographer.system.reader import Reader
from cartographer.system.selection import Match
from cartographer.system.terms import Call


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    made = {term.call for term in reader.marked(framework, "make")}
    keys: dict[Call, str] = {}
    # A channel is named as its sender names it, so sends come first.
    for name, side in (("send", "uses"), ("receive", "serves")) if made else ():
        marks = [rule for rule in framework.mark if rule.name == name and (keys or side == "uses")]
        for rule, match in reader.selected(marks):
            call = match.term.call
            if call is None:
                continue
            for channel in reader.each_at(rule, match, partial(_channel, reader)):
                if channel in made and side == "uses":
                    word = reader.texts(match.term, "${@receiver.@name|'channel'}")[0]
                    place = f"{channel.unit.path}#{channel.number}"
                    keys.setdefault(channel, identity(word, place))
                if channel in keys:
                    findings.endpoints.append(_end(reader, framework, call, side, keys[channel]))


def _channel(reader: Reader, rule: Mark, match: Match) -> Call | None:
    end = reader.pick(match.term, RECEIVER)
    found = reader.evaluator.origin(end or match.term.at(None))
    # An end is one of a pair, or a member such as `Reader`.
    if isinstance(found.node, (form.Part, form.Attribute)):
        found = reader.evaluator.origin(found.at(found.node.of))
    return found.call


def _end(reader: Reader, framework: Framework, call: Call, side: str, key: str) -> Endpoint:
    symbol, where = reader.program.symbol_at(call), (call.unit.path, call.site.line)
    if side == "uses":
        return Endpoint("queue", "uses", key, symbol, *where, framework=framework.name)
    symbol = _worker(reader, call) or symbol
    return Endpoint("queue", "serves", key, symbol, *where, framework=framework.name)


def _worker(reader: Reader, receive: Call) -> str | None:
    """An anonymous loop has no symbol, so it stands for the function that it gives each item to."""
    program = reader.program
    loop = next(program.enclosing(receive.unit, receive.site.scope), None)
    if not isinstance(loop, FunctionValue) or loop.identifier:
        return None
    callee = receive.site.callee
    sources = {form.Result(receive.number), callee.of if type(callee) is form.Attribute else None}
    for call in program.calls_in(loop):
        given = [whole for each in call.site.arguments for whole in _wholes(each)]
        slots = [slot for each in given for slot in program.slots(call.term.at(each))]
        values = [value for slot in slots for value in slot.variable.values]
        if any(whole in sources for value in values for whole in _wholes(value)):
            callees = [each.function for each in program.invocations(call) if each.function]
            if symbol := next((each.identifier for each in callees), None):
                return symbol
    return None


def _wholes(value: form.Expression | None) -> Iterator[form.Expression]:
    """A value, and each of those that it is taken out of."""
    while value is not None:
        yield value
        value = value.of if isinstance(value, (form.Part, form.Attribute, form.Await)) else None
