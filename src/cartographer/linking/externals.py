"""Names for what lies beyond the repository, kept only as far as a framework's data needs them."""

from bisect import bisect_left
from collections.abc import Sequence

from cartographer.frameworks.patterns import PatternTable, spelled_as
from cartographer.frameworks.rules import RECEIVER, Function, Rule
from cartographer.linking.values import CallSite, External
from cartographer.records.keys import without_method_mark

CALLED = "()"
# A chain such as `query.filter().filter()` stops growing here, since it says nothing new.
_MOST_CALLS = 3
_LONGEST_NAME = 160


class Externals:
    """Makes one `External` for each dotted name from outside the repository."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.anything = External("")
        self._named: dict[str, External] = {}
        self._patterns = PatternTable(
            (pattern, rule)
            for rule in rules
            for names in (rule.call, rule.decorator, rule.read)
            for pattern in spelled_as("external", names)
        )
        self._heads = sorted(self._patterns.heads)

    def named(self, name: str) -> External:
        found = self._named.get(name)
        if found is None:
            found = self._named[name] = External(name, self._may_grow_into_pattern(name))
            rules = self._patterns.matching(name) if found.watched else ()
            found.described = tuple(rule for rule in rules if type(rule) is Function)
        return found

    def begins_a_pattern(self, name: str) -> bool:
        following = bisect_left(self._heads, name)
        return following < len(self._heads) and self._heads[following].startswith(name)

    def _may_grow_into_pattern(self, name: str) -> bool:
        return bool(name) and (
            self.begins_a_pattern(name) or name.startswith(self._patterns.open_heads)
        )

    def member(self, external: External, name: str) -> External:
        if not external.watched:
            return self.anything
        return self._grow(external, f".{without_method_mark(name)}")

    def instance(self, external: External) -> External:
        """A value of an outside type. It keeps the type's name, which chooses among overloads."""
        return self.named(external.name + CALLED) if external.name else external

    def stated_result(self, external: External) -> External | None:
        """What a rule says that calling it returns."""
        for rule in external.described:
            if rule.returns == RECEIVER:
                return self.named(external.name.rpartition(".")[0])
            if rule.returns:
                return self.named(rule.returns + CALLED)
        return None

    def result(self, external: External, call: CallSite) -> External:
        if stated := self.stated_result(external):
            return stated
        if call.site.kind == "new":
            return self.instance(external)
        return self._grow(external, CALLED) if external.watched else self.anything

    def _grow(self, external: External, step: str) -> External:
        child = external.children.get(step)
        if child is None:
            name = external.name + step
            if name.count(CALLED) > _MOST_CALLS or len(name) > _LONGEST_NAME:
                return external
            child = self.named(name)
            if not child.watched:
                child = self.anything
            external.children[step] = child
        return child
