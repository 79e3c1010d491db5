"""Records the arms of conditionals, so that a path shows only calls that can run together."""

import re

from msgspec import Struct
from tree_sitter import Node

from cartographer.languages.lowering.walker import Walker
from cartographer.languages.syntax import end_line, parts
from cartographer.records.facts import Function
from cartographer.records.graph import Arm, Flag, text_flag

_NEGATIONS = ("!", "not")
_CONJUNCTIONS = ("&&", "and")
_DISJUNCTIONS = ("||", "or")
_LEAVES_FUNCTION = re.compile(r"(?:return|throw|raise)\b")
# A variable or a member, as in `options?.skipAuth` or `$this->force`.
# It may be compared with a quoted word.
_FLAG = re.compile(r"""[$@]?(?:\w++(?:\??\.|->))*+(\w++)(?: *===? *["'](\w+)["'])?""")
_LONGEST_CONDITION = 200


def arm(walker: Walker, body: Node | None, choice: Node | None = None) -> "_OpenArm":
    """For a `with` block that lowers `body`, an arm of `choice` or else of its parent."""
    return _OpenArm(walker, len(walker.facts.built.sites), body, choice)


class _OpenArm(Struct):
    """A context manager as a class, which is several times as fast as a generator."""

    walker: Walker
    first_site: int
    body: Node | None
    choice: Node | None

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        add_arm(self.walker, self.first_site, self.body, self.choice)


def add_arm(
    walker: Walker,
    first_site: int,
    body: Node | None,
    choice: Node | None,
    condition: Node | None = None,
    holds: bool = True,
) -> None:
    """Record the arm that has just been lowered, if it has calls and they exclude others."""
    facts = walker.facts.built
    if body is None or len(facts.sites) == first_site:
        return
    leaves = ends_with(walker, body, _LEAVES_FUNCTION)
    function = walker.scopes.enclosing(Function) if leaves else None
    last_line = end_line(body)
    skips_to = function[1].end_line if function else end_line(choice or body.parent or body)
    flags: list[tuple[str, Flag]] = []
    if condition is not None and condition.end_byte - condition.start_byte <= _LONGEST_CONDITION:
        for node, truth in implied(condition, holds):
            flag = _FLAG.fullmatch(walker.text(node))
            if flag and (truth or not flag[2]):
                flags.append((flag[1], text_flag(flag[2]) if flag[2] else truth))
    if skips_to > last_line or flags:
        facts.arms.append(Arm(first_site, len(facts.sites), last_line, skips_to, tuple(flags)))


def implied(condition: Node, holds: bool) -> list[tuple[Node, bool]]:
    """The parts of a condition whose truth follows from its own, each with that truth."""
    found, pending = [], [(condition, holds)]
    while pending:
        node, holds = pending.pop()
        children = node.children
        if len(children) > 3:
            children = [child for child in children if not child.is_extra]
        count = len(children)
        if count == 2 and children[0].type in _NEGATIONS:
            pending.append((children[1], not holds))
        elif count == 3 and children[0].type == "(":
            pending.append((children[1], holds))
        elif count == 3 and children[1].type in (_CONJUNCTIONS if holds else _DISJUNCTIONS):
            pending += ((children[0], holds), (children[2], holds))
        else:
            found.append((node, holds))
    return found


def ends_with(walker: Walker, body: Node, statement: re.Pattern[str]) -> bool:
    """Whether the body, or its last statement, starts with a pattern."""
    if walker.starts_with(body, statement):
        return True
    inner = parts(body)
    # Some grammars wrap a block's statements.
    if inner and inner[-1].type in ("statement_list", "statements"):
        inner = parts(inner[-1])
    return bool(inner) and walker.starts_with(inner[-1], statement)
