"""Finds the places that each rule selects."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from cartographer.frameworks.patterns import PatternTable, matches, matches_path, spelled_as
from cartographer.frameworks.rules import Application, Function, Mount, Names, Router, Rule
from cartographer.linking.externals import CALLED
from cartographer.linking.values import ClassValue, External, Invocation, Method, Unit
from cartographer.records import expressions as form
from cartographer.records.expressions import Expression, last_name, plain_name
from cartographer.records.facts import Class
from cartographer.records.keys import without_marks
from cartographer.system.program import Program
from cartographer.system.terms import Call, Context, Term, term_of


class Match(NamedTuple):
    """A call, a decorator's call, a class, a member, a file or a read that a rule selects."""

    term: Term
    line: int
    scope: int


class _Selector:
    """The rules' patterns for one kind of place."""

    def __init__(
        self, rules: Sequence[Rule], kind: Literal["call", "decorator", "subclass", "read"]
    ) -> None:
        stated = [(names, rule) for rule in rules if (names := getattr(rule, kind))]
        self.external, self.written, self.symbol = (
            PatternTable(
                (pattern, rule) for names, rule in stated for pattern in spelled_as(spelling, names)
            )
            for spelling in ("external", "written", "symbol")
        )
        written = self.written
        self.by_key = cache(lambda key: written.find(without_marks(key)))
        self.by_invocation: dict[Invocation, tuple[Rule, ...]] = {}

    def __bool__(self) -> bool:
        return bool(self.external or self.written or self.symbol)


class Selection:
    """The calls, decorators, classes and files that each rule matches."""

    def __init__(self, program: Program, rules: Sequence[Rule]) -> None:
        self._program = program
        # What a function returns is asked only of the calls that an evaluation meets.
        self._functions = _Selector([rule for rule in rules if type(rule) is Function], "call")
        eager = [rule for rule in rules if type(rule) is not Function]
        self._calls, self._decorators = _Selector(eager, "call"), _Selector(eager, "decorator")
        self._subclasses, self._reads = _Selector(eager, "subclass"), _Selector(eager, "read")
        self._described: dict[Call, list[Function]] = {}
        self._key_test = cache(_key_test)
        self._bases: dict[ClassValue, tuple[Rule, ...]] = {}
        self.matches: dict[Rule, list[Match]] = defaultdict(list)
        for rule, match in self._candidates(eager):
            self.matches[rule] += self._members(rule, match) if rule.member else (match,)

    def functions_at(self, call: Call) -> list[Function]:
        """The descriptions of what a call runs. A bare name never describes the project's code."""
        described = self._described.get(call)
        if described is None:
            is_own = any(
                each.made or (each.function and not each.function.unit.prelude)
                for each in self._program.invocations(call)
            )
            rules = self._rules_at(self._functions, call.unit, call.number, by_name=not is_own)
            described = self._described[call] = [rule for rule in rules if type(rule) is Function]
        return described

    def _candidates(self, rules: Sequence[Rule]) -> Iterator[tuple[Rule, Match]]:
        program = self._program
        for unit in program.resolver.units:
            for rule, match in (*self._in_sites(unit), *self._in_reads(unit)):
                if _applies_in(rule, unit) and self._is_in_subclass(rule, match):
                    yield rule, match
        static = [rule for rule in rules if not (rule.call or rule.decorator or rule.read)]
        classes = [cls for cls in program.names.definitions.classes if _is_own(cls)]
        for cls in classes if self._subclasses else ():
            for rule in self._rules_of_class(cls):
                if not (rule.call or rule.decorator or rule.read) and _applies_in(rule, cls.unit):
                    yield rule, Match(term_of(cls), cls.definition.line, cls.index)
        for rule in static:
            if not rule.subclass and (rule.file or rule.member):
                yield from ((rule, match) for match in self._holders(rule))

    def _holders(self, rule: Rule) -> Iterator[Match]:
        """The files, and for a rule that names only a member the classes that have one."""
        for unit in self._program.own_units:
            if _applies_in(rule, unit):
                yield Match(Term(unit, self._program.names.definitions.module(unit.path)), 1, 0)
            for index, scope in () if rule.file else enumerate(unit.facts.scopes):
                if type(scope) is Class and scope.name:
                    yield Match(Term(unit, form.Defined(index)), scope.line, index)

    # Calls and decorators

    def _in_sites(self, unit: Unit) -> Iterator[tuple[Rule, Match]]:
        factories = {
            site.callee.site if type(site.callee) is form.Result else number
            for number, site in enumerate(unit.facts.sites)
            if site.kind == "decorator"
        }
        for number, site in enumerate(unit.facts.sites):
            if number in factories:
                selector = self._decorators
            elif site.kind != "decorator":
                selector = self._calls
            else:
                continue
            for rule in self._rules_at(selector, unit, number):
                yield rule, Match(Call(unit, number).term, site.line, site.scope)

    def _rules_at(
        self, selector: _Selector, unit: Unit, number: int, by_name: bool = True
    ) -> Iterable[Rule]:
        callee, resolved = unit.facts.sites[number].callee, unit.calls[number]
        found = selector.by_key(last_name(callee)) if by_name else ()
        if resolved is None:
            # An operator on an outside value, such as `environ[name]`, is resolved only here.
            found += self._rules_of_name(selector, unit, callee)
        else:
            for invocation in resolved.chosen:
                known = selector.by_invocation.get(invocation)
                if known is None:
                    known = self._rules_of_invocation(selector, invocation)
                    selector.by_invocation[invocation] = known
                found += known
        return dict.fromkeys(found) if found else ()

    def _rules_of_invocation(self, selector: _Selector, invocation: Invocation) -> tuple[Rule, ...]:
        target, program = invocation.target, self._program
        if type(target) is External:
            return selector.external.matching(target.name)
        defined = invocation.made.cls if invocation.made else invocation.function
        found = selector.symbol.find(defined.identifier or "") if defined else ()
        for base in (
            program.hierarchy.external_bases(invocation.made.cls) if invocation.made else ()
        ):
            # An instance of a subclass of a library's router is such a router.
            rules = selector.external.matching(base.name)
            found += tuple(rule for rule in rules if isinstance(rule, (Application, Router, Mount)))
        if type(target) is Method and target.function.definition.abstract:
            # A library may implement the methods that a subinterface only declares.
            name = target.function.definition.name
            for base in program.hierarchy.external_bases(target.receiver.cls):
                found += selector.external.matching(f"{base.name}{CALLED}.{name}")
        return found

    def _rules_of_name(
        self, selector: _Selector, unit: Unit, expression: Expression | None
    ) -> tuple[Rule, ...]:
        """The rules for a member of an outside value. The words tell which are worth resolving."""
        if type(expression) is not form.Attribute:
            return ()
        endings = selector.external.endings.get(plain_name(expression.of))
        if endings is None or endings.isdisjoint((plain_name(expression), "*")):
            return ()
        values = self._program.values(Term(unit, expression))
        names = [value.name for value in values if type(value) is External]
        return tuple(rule for name in names for rule in selector.external.matching(name))

    def _in_reads(self, unit: Unit) -> Iterator[tuple[Rule, Match]]:
        reads, has_written = self._reads, bool(self._reads.written)
        for mention in unit.facts.mentions if reads else ():
            expression = mention.expression
            rules = reads.by_key(last_name(expression)) if has_written else ()
            if type(expression) is form.Attribute:
                rules += self._rules_of_name(reads, unit, expression)
            if rules and not mention.assigned:
                for rule in dict.fromkeys(rules):
                    yield rule, Match(Term(unit, expression), mention.line, mention.scope)

    # Classes and members

    def _rules_of_class(self, cls: ClassValue) -> tuple[Rule, ...]:
        if cls not in self._bases:
            selector, program = self._subclasses, self._program
            found: list[Rule] = []
            for ancestor in program.names.lineage(cls):
                if ancestor is not cls and ancestor.identifier:
                    found += selector.symbol.matching(ancestor.identifier)
                for base in ancestor.external_bases:
                    found += selector.external.matching(base.name)
                for written in (base for _, part in ancestor.parts for base in part.bases):
                    found += selector.by_key(last_name(written))
            self._bases[cls] = tuple(dict.fromkeys(found))
        return self._bases[cls]

    def _is_in_subclass(self, rule: Rule, match: Match) -> bool:
        if not rule.subclass:
            return True
        term = match.term
        decorated = self._program.decorated_by(term.call) if term.call else None
        scope = decorated.node.scope if decorated and type(decorated.node) is form.Defined else None
        around = self._program.enclosing(term.unit, scope or match.scope)
        return any(
            type(each) is ClassValue and rule in self._rules_of_class(each) for each in around
        )

    def _members(self, rule: Rule, match: Match) -> Iterator[Match]:
        """Of a class, they include the inherited ones, which are read as the class's own."""
        program, term = self._program, match.term
        holder = (program.decorated_by(term.call) if term.call else None) or term
        cls, definitions = holder.defined, program.names.definitions
        is_member = self._key_test(rule.member)
        if not isinstance(cls, ClassValue):
            for key, variable in term.unit.facts.scopes[0].variables.items():
                if is_member(key):
                    yield self._member(Term(term.unit, definitions.slot(term.unit, variable)))
            return
        lineage = program.names.lineage(cls) if rule.subclass or rule.decorator else (cls,)
        keys = [
            key
            for each in lineage
            if not each.unit.prelude
            for _, part in each.parts
            for key in filter(is_member, part.variables)
        ]
        for key in dict.fromkeys(keys):
            for slot in program.hierarchy.declared(cls, key)[:1]:
                context = Context(receiver=Term(cls.unit, cls.instance))
                yield self._member(Term(slot.unit, slot, context))

    def _member(self, term: Term) -> Match:
        return Match(term, self._program.line_of(term), self._program.scope_of(term))


def _key_test(names: Names) -> Callable[[str], bool]:
    """Whether a member has one of these names. Many classes have members of the same name."""
    return cache(lambda key: matches(without_marks(key), names))


def _applies_in(rule: Rule, unit: Unit) -> bool:
    return not rule.file or matches_path(unit.path, rule.file)


def _is_own(cls: ClassValue) -> bool:
    return not (cls.unit.guest or cls.unit.prelude or cls.unit.borrowed)
