"""Reads the program with pickers and templates. Rules and plug-ins both go through it."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from cartographer.frameworks.filters import FILTERS
from cartographer.frameworks.patterns import matches
from cartographer.frameworks.pickers import LITERAL, Pick, Step, parse_picker, parse_template
from cartographer.frameworks.rules import (
    RECEIVER,
    Field,
    Framework,
    Names,
    Picker,
    Request,
    Rule,
    Template,
)
from cartographer.linking.values import ClassValue, FunctionValue, Instance, Value, function_of
from cartographer.records import expressions as form
from cartographer.records.endpoints import UNKNOWN
from cartographer.records.expressions import Expression
from cartographer.system.choices import Choices
from cartographer.system.evaluation import Evaluator
from cartographer.system.faults import WHOLE_REPOSITORY, Faults
from cartographer.system.program import Program
from cartographer.system.selection import Match, Selection
from cartographer.system.steps import STEPS
from cartographer.system.terms import Call, Definition, Term, arguments_of, is_null

_Rule = TypeVar("_Rule", bound=Rule)
_Answer = TypeVar("_Answer", bound=Hashable)

# A handler is looked for inside this many wrappers, as in `login_required(cache(view))`.
_MOST_WRAPPERS = 4
_FACTORY = re.compile(r"Handle(?!r|Func|Error)[A-Z]")
_MIDDLEWARE = re.compile(r"^mw[A-Z]|(?i:middlewares?)$|M[Ww]$")
# One filter may multiply a text's length, and the next take time by its square.
_LONGEST_FILTERED = 2_000


class Reader:
    """The interface through which rules and plug-ins find places in code and read their values.

    `pick`, `text`, `member` and `definitions` may be called only inside `each`.
    """

    def __init__(self, program: Program, frameworks: Sequence[Framework], faults: Faults) -> None:
        self.program, self._faults = program, faults
        self.framework_of = {rule: each for each in frameworks for rule in each.rules()}
        self.evaluator = Evaluator(program, self, Choices())
        self._selection = Selection(program, list(self.framework_of))
        self._subjects: list[Term] = []
        self._calls_named: dict[str, list[Call]] = {}

    # Finding

    def matches(self, kind: type[_Rule]) -> Iterator[tuple[_Rule, Match]]:
        return self.selected(rule for rule in self.framework_of if isinstance(rule, kind))

    def selected(self, rules: Iterable[_Rule]) -> Iterator[tuple[_Rule, Match]]:
        """What these rules select. Of tests and examples, only requests count."""
        for rule in rules:
            for match in self._selection.matches.get(rule, ()):
                if isinstance(rule, Request) or not self._is_in_test(match):
                    yield rule, match

    def confirmed(self, rules: Iterable[_Rule]) -> Iterator[tuple[_Rule, Match]]:
        """Like `selected`, where their conditions hold."""
        for rule, match in self.selected(rules):
            if not (rule.when or rule.unless) or self.each_at(rule, match, lambda *_: True):
                yield rule, match

    def _is_in_test(self, match: Match) -> bool:
        return match.term.unit.guest or self.program.is_in_test(match.term.unit, match.scope)

    def each(self, read: Callable[[], _Answer | None]) -> list[_Answer]:
        """The distinct answers of `read`, for each caller and each value that it depends on."""
        answers = self.evaluator.choices.explore(read)
        return [answer for answer in answers if answer is not None]

    def each_at(
        self, rule: _Rule, match: Match, read: Callable[[_Rule, Match], _Answer | None]
    ) -> list[_Answer]:
        """Like `each`, wherever the rule's conditions hold. A fault costs only this place."""
        depth = len(self._subjects)
        try:
            return self.each(lambda: read(rule, match) if self.holds(rule, match.term) else None)
        except Exception as error:
            self._recover(match.term.unit.path, error, depth)
            return []

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Confine a fault to the block."""
        depth = len(self._subjects)
        try:
            yield
        except Exception as error:
            self._recover(WHOLE_REPOSITORY, error, depth)

    def _recover(self, path: str, error: Exception, depth: int) -> None:
        """Note a fault, and drop the reading that it interrupted."""
        self._faults.note(path, error)
        del self._subjects[depth:]
        self.evaluator = Evaluator(self.program, self, self.evaluator.choices)

    @contextmanager
    def asking_callers(self, asks: bool) -> Iterator[None]:
        """Turn the search through callers off, for tentative rules that match many places."""
        self.evaluator.arguments.asks_callers = asks
        try:
            yield
        finally:
            self.evaluator.arguments.asks_callers = True

    def texts(self, term: Term, template: Template) -> list[str]:
        return self.each(partial(self.text, term, template))

    def terms(self, term: Term, picker: Picker) -> list[Term]:
        return self.each(partial(self.pick, term, picker))

    def marked(self, framework: Framework, name: str) -> list[Term]:
        """The places that a framework's marks of one name select, where their conditions hold."""
        marks = [rule for rule in framework.mark if rule.name == name]
        return [match.term for _, match in self.confirmed(marks)]

    def calls_named(self, name: str) -> list[Call]:
        """The project's calls of anything that is written with this name."""
        if name not in self._calls_named:
            self._calls_named[name] = [
                Call(unit, number)
                for unit in self.program.own_units
                for number, site in enumerate(unit.facts.sites)
                if form.plain_name(site.callee) == name
            ]
        return self._calls_named[name]

    # Reading

    @property
    def subject(self) -> Term:
        """The term at which the picker that is being followed began."""
        return self._subjects[-1]

    def holds(self, rule: Rule | Field, term: Term) -> bool:
        for template, names in rule.when.items():
            if not matches(self.text(term, template), names):
                return False
        return not (rule.unless and self.meets_any(rule.unless, term))

    def meets_any(self, conditions: Mapping[Template, Names], term: Term) -> bool:
        return any(matches(self.text(term, key), names) for key, names in conditions.items())

    def pick(self, term: Term, picker: Picker) -> Term | None:
        """The first of a picker's alternatives that is there and is not null."""
        for steps in parse_picker(picker).alternatives:
            found = self._reach(term, steps)
            if found and not is_null(found.node):
                return found
        return None

    def written(self, term: Term, picker: Picker) -> Term | None:
        """Like `pick`, but a null counts."""
        found = (self._reach(term, steps) for steps in parse_picker(picker).alternatives)
        return next(filter(None, found), None)

    def text(self, term: Term, template: Template, until: str = "") -> str:
        """A missing value is empty. `until` marks where the rest of a text no longer matters."""
        text = ""
        for piece in parse_template(template):
            text += piece if isinstance(piece, str) else self._text_of(term, piece, until)
        return text

    def member(self, term: Term, key: str) -> Term | None:
        """An argument, item, entry or field, by position or by name."""
        if not key.removeprefix("-").isdecimal():
            if (site := term.site) and key in (site.keywords or ()):
                return term.at((site.keywords or {})[key])
            # A struct literal's field may also be assigned afterwards.
            is_own_call = site and site.kind != "new" and self._subjects[-1:] == [term]
            return None if is_own_call else self.evaluator.fields.read(term, key)
        items, position = self._items(term), int(key)
        return items[position] if -len(items) <= position < len(items) else None

    def any_of(self, terms: Sequence[Term]) -> Term | None:
        if not terms:
            return None
        question = (terms[0].unit, terms[0].identity, len(terms))
        return self.evaluator.choices.choose(question, terms, wide=True)

    def handler(self, term: Term, picker: Picker) -> Definition | None:
        picked = self.pick(term, picker)
        handler = next(iter(self.definitions(picked)), None) if picked else None
        return handler and (_delegate_of(self.program, handler) or handler)

    def definitions(self, term: Term, depth: int = 0) -> list[Definition]:
        """The functions or classes that a handler is. `wrap(view)` stands for the view."""
        program = self.program
        found = self.evaluator.origin(term, enter_calls=False)
        if found.call and not _is_construction(program, found.call):
            return self._wrapped(found, found.call, depth + 1) if depth < _MOST_WRAPPERS else []
        if depth < _MOST_WRAPPERS and type(found.node) in (form.Tuple, form.Collection):
            # Of a list of middleware, the last is the handler.
            last = self.evaluator.items(found)[-1:]
            return [each for item in last for each in self.definitions(item, depth + 1)]
        defined = found.defined
        if type(defined) is FunctionValue and depth < _MOST_WRAPPERS:
            inner = found.at(_adapted_by(program, defined))
            if type(self.evaluator.origin(inner).defined) is FunctionValue:
                return self.definitions(inner, depth + 1)
        if type(defined) is not FunctionValue:
            return _definitions_among(program.values(found) or program.values(term))
        # An interface's method stands for its implementations.
        is_declared_only = defined.definition.abstract and defined.definition.kind == "method"
        others = _definitions_among(program.values(term)) if is_declared_only else []
        return [each for each in others if not each.definition.abstract] or [defined]

    def _wrapped(self, term: Term, call: Call, depth: int) -> list[Definition]:
        program, callee = self.program, call.site.callee
        owner = callee.of if type(callee) is form.Attribute else None
        classes = [v for v in program.names.resolve(term.unit, owner) if type(v) is ClassValue]
        if classes and not any(each.function for each in program.invocations(call)):
            return [*classes]  # As in `View.as_view()`.
        # In `chain(handler, ...middleware)`, the handler comes before the list.
        arguments, fixed = call.site.arguments, _fixed_parameters(program, call)
        given = (*reversed(arguments[:fixed]), *reversed(arguments[fixed:]))
        # A factory, such as `HandleLogin(options)`, makes its own handler.
        is_factory = depth > 1 and _FACTORY.match(form.plain_name(callee))
        handlers = [each for each in given if not _MIDDLEWARE.search(form.plain_name(each))]
        for argument in () if is_factory else map(term.at, handlers):
            inner = self.evaluator.origin(argument, enter_calls=False).call
            is_wrapped = inner is not None and not _is_construction(program, inner)
            found = self.definitions(argument, depth)
            if found := [each for each in found if is_wrapped or type(each) is FunctionValue]:
                return found
        result = self.evaluator.origin(term)
        # A call among a wrapper's arguments may give an option or a service, and no handler.
        found = self.definitions(result, depth) if result.call != call else []
        if found := [each for each in found if depth == 1 or type(each) is FunctionValue]:
            return found
        if classes or depth > 1:
            return [*classes]
        return self.definitions(term.at(callee), _MOST_WRAPPERS)

    def _items(self, term: Term) -> list[Term]:
        if term.site and (self._subjects[-1:] == [term] or not self.evaluator.items(term)):
            return arguments_of(term)
        found = self.evaluator.origin(term)
        return arguments_of(found) or self.evaluator.items(found)

    def _reach(self, term: Term, steps: Sequence[Step]) -> Term | None:
        self._subjects.append(term)
        found: Term | None = term
        for name, arguments in steps:
            if found is None:
                break
            if step := STEPS.get(name):
                found = step(self, found, *arguments) if arguments else step(self, found)
            elif name == LITERAL:
                found = found.literal(arguments[0])
            elif name == "*":
                found = self._any_item(found)
            else:
                found = self.member(found, name)
        self._subjects.pop()
        return found

    def _any_item(self, term: Term) -> Term | None:
        is_list = term is not self.subject or not term.call
        if not is_list and (site := term.site) and site.rest:
            spread = term.at(form.Part(site.rest, form.ANY_POSITION))
            return self.any_of([*arguments_of(term), spread])
        return (is_list and self.evaluator.any_item(term)) or self.any_of(self._items(term))

    def _text_of(self, term: Term, pick: Pick, until: str) -> str:
        text = ""
        for steps in pick.alternatives:
            if text and steps[0].name == LITERAL:
                break  # A default applies to a missing value, not to an unknown one.
            found = self._reach(term, steps)
            if found is None or is_null(found.node):
                continue
            text = self.evaluator.text(found, until)
            if text != UNKNOWN:
                break
            if is_null(self.evaluator.origin(found).node):
                text = ""
        for name, arguments in () if text == UNKNOWN else pick.filters:
            text = FILTERS[name](text[:_LONGEST_FILTERED], *arguments)
        return text

    # What the evaluator asks about libraries

    def gives_text(self, call: Call) -> bool:
        return any(rule.text or rule.value for rule in self._selection.functions_at(call))

    def result_of(self, call: Call, term: Term) -> Term | None:
        for rule in self._selection.functions_at(call):
            picker = rule.value or (RECEIVER if rule.returns == RECEIVER else "")
            if (picker or rule.text) and self.holds(rule, term):
                if rule.text:
                    return term.literal(self.text(term, rule.text))
                if found := self.pick(term, picker):
                    return found
        return None

    def passed_to(self, function: FunctionValue) -> Term | None:
        call = self.program.call_taking(function)
        for rule in self._selection.functions_at(call) if call else ():
            if call and rule.callback_value:
                return self.pick(call.term, rule.callback_value)
        return None


def _definitions_among(values: Sequence[Value]) -> list[Definition]:
    named = [each.cls if type(each) is Instance else function_of(each) or each for each in values]
    defined = [each for each in named if isinstance(each, (ClassValue, FunctionValue))]
    return [each for each in dict.fromkeys(defined) if not each.unit.prelude]


def _is_construction(program: Program, call: Call) -> bool:
    """A conversion to a named type of function only wraps its argument."""
    made = [each.made.cls.definition for each in program.invocations(call) if each.made]
    fields = [cls.variables.get(program.names.layout.call_method) for cls in made]
    return any(field is None or field.values for field in fields)


def _fixed_parameters(program: Program, call: Call) -> int:
    """How many of the callee's parameters come before a variadic one, if it has one."""
    functions = [each.function for each in program.invocations(call) if each.function]
    parameters = functions[0].definition.parameters if functions else []
    return next((position for position, each in enumerate(parameters) if each.variadic), 0)


def _adapted_by(program: Program, adapter: FunctionValue) -> Expression | None:
    """The one thing that an anonymous function runs, of those that the code around it is given."""
    own = [form.Name(each.name, adapter.index) for each in adapter.definition.parameters]
    called = {}
    for call in () if adapter.identifier else program.calls_in(adapter):
        callee = given = call.site.callee
        # An object's method counts if it takes the same arguments, as in `next.serve(w, r)`.
        arguments = call.site.arguments
        if type(callee) is form.Attribute and len(arguments) == len(own) > 1:
            given = callee.of if arguments[0] == own[0] else None
        slots = program.slots(call.term.at(given)) if type(given) is form.Name else []
        if slots and program.function_taking(slots[0]) not in (None, adapter):
            called[slots[0]] = callee
    return next(iter(called.values())) if len(called) == 1 else None


def _delegate_of(program: Program, handler: Definition) -> FunctionValue | None:
    """The function to which an anonymous one does no more than pass its first argument."""
    calls = () if handler.definition.name else program.calls_in(handler)
    if type(handler) is not FunctionValue or len(calls) != 1:
        return None
    first = [form.Name(each.name, handler.index) for each in handler.definition.parameters[:1]]
    functions = [each.function for each in program.invocations(calls[0]) if each.function]
    is_passed = any(each in calls[0].site.arguments for each in first)
    return functions[0] if is_passed and len(functions) == 1 and functions[0].identifier else None
