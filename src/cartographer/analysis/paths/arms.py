"""What the arms of conditionals say of the calls that can run together."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from cartographer.analysis.codebase import Codebase
from cartographer.records.graph import Arm, Call, Symbol

_NEGATION = re.compile(r"!|\bnot\b")
# Messages of one type may be told apart by an enumeration, as in `Command::Insert`.
_VARIANT = re.compile(r"\b[A-Z]\w*(?:::|\.)[A-Z]\w*")


def arms_around(codebase: Codebase, call: Call) -> Sequence[Arm]:
    caller = codebase.symbols[call.caller]
    arms = codebase.graph.arms.get(caller.file, [])
    end = attrgetter("last_line")
    own = arms[bisect_left(arms, call.line, key=end) : bisect_right(arms, caller.end_line, key=end)]
    return [arm for arm in own if arm.first_site <= call.site < arm.end_site]


def exclude_each_other(codebase: Codebase, one: Call, other: Call) -> bool:
    """Whether two calls of one function lie in different arms, or the first one's arm returns."""
    first, second = sorted((one, other), key=attrgetter("line"))
    return any(arm.last_line < second.line <= arm.skips_to for arm in arms_around(codebase, first))


def call_for_message(codebase: Codebase, arrival: Call) -> Call | None:
    """In a handler of several messages, the first call after the line that names this one."""
    handler = codebase.symbols[arrival.callee]
    if not arrival.label or arrival.rule == "http" or not codebase.calls_from.get(handler.id):
        return None
    calls = sorted(codebase.calls_from[handler.id], key=attrgetter("line"))
    sender = codebase.lines(codebase.symbols[arrival.caller].file)
    variants = _VARIANT.findall("\n".join(sender[arrival.line - 1 : arrival.line + 1]))
    for name in (arrival.label, *variants):
        if len(lines := _lines_naming(codebase, handler, name)) == 1:
            return next((call for call in calls if call.line >= lines[0]), None)
    return None


def _lines_naming(codebase: Codebase, function: Symbol, name: str) -> list[int]:
    spelt = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    body = codebase.lines(function.file)[function.line : function.end_line]
    numbered = enumerate(body, function.line + 1)
    return [line for line, text in numbered if spelt.search(text) and not _NEGATION.search(text)]


def is_switched_off(codebase: Codebase, call: Call, arrival: Call) -> bool:
    """Whether the call that led to a function passed a literal that turns this call's arm off."""
    if not arrival.flags:
        return False
    parameters = dict(enumerate(codebase.symbols[call.caller].parameters))
    given = {parameters.get(at) if isinstance(at, int) else at: flag for at, flag in arrival.flags}
    needed = (flag for arm in arms_around(codebase, call) for flag in arm.flags)
    return any(type(given.get(name)) is type(flag) and given[name] != flag for name, flag in needed)
