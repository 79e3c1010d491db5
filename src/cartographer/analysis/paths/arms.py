"""What the arms of conditionals say of the calls that can run together."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from cartographer.analysis.codebase import Codebase
from cartographer.records.graph import Arm, Call

_NEGATION = re.compile(r"!|\bnot\b")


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
    calls = sorted(codebase.calls_from.get(handler.id, ()), key=attrgetter("line"))
    if not arrival.label or arrival.rule == "http" or not calls:
        return None
    name = re.compile(rf"(?<!\w){re.escape(arrival.label)}(?!\w)")
    body = enumerate(
        codebase.lines(handler.file)[handler.line : handler.end_line], handler.line + 1
    )
    lines = [line for line, text in body if name.search(text) and not _NEGATION.search(text)]
    return next((call for call in calls if len(lines) == 1 and call.line >= lines[0]), None)


def is_switched_off(codebase: Codebase, call: Call, arrival: Call) -> bool:
    """Whether the call that led to a function passed a literal that turns this call's arm off."""
    if not arrival.flags:
        return False
    parameters = dict(enumerate(codebase.symbols[call.caller].parameters))
    given = {parameters.get(at) if isinstance(at, int) else at: flag for at, flag in arrival.flags}
    needed = (flag for arm in arms_around(codebase, call) for flag in arm.flags)
    return any(type(given.get(name)) is type(flag) and given[name] != flag for name, flag in needed)
