"""Records the arms of conditionals, so that a path shows only calls that can run together."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import end_line, parts
from cartographer.records.facts import Function
from cartographer.records.graph import Arm

_NEGATIONS = ("!", "not")
_CONJUNCTIONS = ("&&", "and")
_DISJUNCTIONS = ("||", "or")
_LEAVES = re.compile(r"(?:return|throw|raise)\b")
# A variable or a member, as in `options?.skipAuth` or `$this->force`.
_FLAG = re.compile(r"[$@]?(?:\w+(?:\??\.|->))*(\w+)")
_LONGEST_CONDITION = 200


@contextmanager
def arm(
    walker: Walker,
    body: Node | None,
    choice: Node | None = None,
    condition: Node | None = None,
    *,
    holds: bool = True,
) -> Iterator[None]:
    """For a `with` block that lowers `body`, an arm of `choice` or else of its parent."""
    sites = walker.facts.built.sites
    first = len(sites)
    yield
    if body is None or len(sites) == first:
        return
    last_line = end_line(body)
    function = walker.scopes.enclosing(Function) if _leaves(walker, body) else None
    skips_to = function[1].end_line if function else end_line(choice or body.parent or body)
    flags = tuple(_flags(walker, condition, holds)) if condition else ()
    if skips_to > last_line or flags:
        walker.facts.built.arms.append(Arm(first, len(sites), last_line, skips_to, flags))


def implied(condition: Node, holds: bool) -> Iterator[tuple[Node, bool]]:
    """The parts of a condition whose truth follows from its own, each with that truth."""
    pending = [(condition, holds)]
    while pending:
        node, holds = pending.pop()
        tokens = [child.type for child in node.children if not child.is_named]
        sign = tokens[0] if tokens else ""
        if sign in _NEGATIONS:
            pending += [(part, not holds) for part in parts(node)]
        elif sign in (_CONJUNCTIONS if holds else _DISJUNCTIONS) or tokens == ["(", ")"]:
            pending += [(part, holds) for part in parts(node)]
        else:
            yield node, holds


def _flags(walker: Walker, condition: Node, holds: bool) -> Iterator[tuple[str, bool]]:
    if condition.end_byte - condition.start_byte <= _LONGEST_CONDITION:
        for node, truth in implied(condition, holds):
            if flag := _FLAG.fullmatch(walker.text(node)):
                yield flag[1], truth


def _leaves(walker: Walker, body: Node) -> bool:
    """Whether it ends by leaving its function. Some grammars wrap a block's statements."""
    last = [body, *parts(body)[-1:]]
    if last[-1].type in ("statement_list", "statements"):
        last += parts(last[-1])[-1:]
    return any(_LEAVES.match(walker.text(each)) for each in last)
