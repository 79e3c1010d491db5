"""Names for what lies beyond the repository, kept only as far as a framework's data needs them."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import product

from cartographer.frameworks.patterns import PatternTable, spelled_as
from cartographer.frameworks.rules import RECEIVER, Function, Rule
from cartographer.linking.values import CallSite, Outside
from cartographer.records.keys import without_method_mark
from cartographer.records.layout import Api

CALLED = "()"
# A chain such as `query.filter().filter()` stops growing here, since it says nothing new.
_MOST_CALLS = 3
_LONGEST_NAME = 160


class World:
    def __init__(self, apis: Sequence[Api], rules: Sequence[Rule]) -> None:
        self.anything = Outside("")
        self._named: dict[str, Outside] = {}
        patterns = [(pattern, api) for api in apis for pattern in _expand(api.names)]
        self._exact = {pattern: api for pattern, api in reversed(patterns) if "*" not in pattern}
        self._order = {api: position for position, api in enumerate(apis)}
        # The patterns that hold a star, by the text before it.
        self._wild: dict[str, list[tuple[str, Api]]] = {}
        for pattern, api in patterns:
            if "*" in pattern:
                self._wild.setdefault(pattern.partition("*")[0], []).append((pattern, api))
        watched = PatternTable(
            (pattern, rule)
            for rule in rules
            for names in (rule.call, rule.decorator, rule.read)
            for pattern in spelled_as("external", names)
        )
        self._described = watched
        self._open_ended = (*self._wild, *watched.open_heads)
        heads = {pattern.partition("*")[0] for pattern, _ in patterns}.union(watched.heads)
        self._heads = sorted(heads)

    def named(self, name: str) -> Outside:
        found = self._named.get(name)
        if found is None:
            watched = self._may_grow_into_pattern(name)
            api = self._describe(name) if watched else None
            found = self._named[name] = Outside(name, watched, api)
            rules = self._described.matching(name) if watched else ()
            found.described = tuple(rule for rule in rules if type(rule) is Function)
        return found

    def begins_a_pattern(self, name: str) -> bool:
        following = bisect_left(self._heads, name)
        return following < len(self._heads) and self._heads[following].startswith(name)

    def _may_grow_into_pattern(self, name: str) -> bool:
        return bool(name) and (self.begins_a_pattern(name) or name.startswith(self._open_ended))

    def member(self, outside: Outside, name: str) -> Outside:
        if not outside.watched:
            return self.anything
        return self._grow(outside, f".{without_method_mark(name)}")

    def instance(self, outside: Outside) -> Outside:
        """A value of an outside type. It keeps the type's name, which chooses among overloads."""
        return self.named(outside.name + CALLED) if outside.name else outside

    def stated_result(self, outside: Outside) -> Outside | None:
        """What a rule says that calling it returns."""
        for rule in outside.described:
            if rule.returns == RECEIVER:
                return self.named(outside.name.rpartition(".")[0])
            if rule.returns:
                return self.named(rule.returns + CALLED)
        return None

    def result(self, outside: Outside, call: CallSite) -> Outside:
        if stated := self.stated_result(outside):
            return stated
        api = outside.api
        if api is not None and api.role in ("application", "router"):
            if call not in outside.children:
                made = self.named(outside.name + CALLED)
                outside.children[call] = Outside(made.name, True, made.api, call)
            return outside.children[call]
        if call.site.kind == "new":
            return self.instance(outside)
        return self._grow(outside, CALLED) if outside.watched else self.anything

    def _grow(self, outside: Outside, step: str) -> Outside:
        child = outside.children.get(step)
        if child is None:
            name = outside.name + step
            if name.count(CALLED) > _MOST_CALLS or len(name) > _LONGEST_NAME:
                return outside
            child = self.named(name)
            if not child.watched:
                child = self.anything
            elif outside.origin is not None:
                child = Outside(name, True, child.api, outside.origin)
            outside.children[step] = child
        return child

    def _describe(self, name: str) -> Api | None:
        matches = [
            api
            for head in filter(name.startswith, self._open_ended)
            for pattern, api in self._wild.get(head, ())
            if _matches(name, pattern)
        ]
        if name in self._exact:
            matches.append(self._exact[name])
        return min(matches, key=self._order.__getitem__, default=None)


def _matches(name: str, pattern: str) -> bool:
    head, *middle, tail = pattern.split("*")
    rest = name[len(head) :]
    for piece in middle:
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return rest.endswith(tail)


def _expand(pattern: str) -> list[str]:
    """`a.{b,c}` as `a.b` and `a.c`."""
    pieces = re.split(r"[{}]", pattern)
    choices = [piece.split(",") if index % 2 else [piece] for index, piece in enumerate(pieces)]
    return ["".join(choice) for choice in product(*choices)]
