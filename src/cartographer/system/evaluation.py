"""Reads a value backwards, through variables, parameters, fields and results, to its origin.

The points-to analysis knows which objects a variable may hold, but not which text, nor for which
caller. This evaluator does, on demand and within bounds. What it cannot follow stays unknown.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, partial
from typing import Any, Protocol

from msgspec.structs import replace

from cartographer.linking.values import (
    ClassValue,
    External,
    FunctionValue,
    Meaning,
    Slot,
    first_parameter,
)
from cartographer.records import expressions as form
from cartographer.records.endpoints import UNKNOWN
from cartographer.records.expressions import ANY_POSITION, Expression, plain_name
from cartographer.records.facts import Class
from cartographer.records.keys import is_spread
from cartographer.redaction import is_secret
from cartographer.system.arguments import Arguments, Parameter
from cartographer.system.choices import Choices
from cartographer.system.fallbacks import fallbacks_of
from cartographer.system.fields import Fields
from cartographer.system.program import Program
from cartographer.system.terms import Call, Context, Term, is_null

_DEEPEST = 30
_LONGEST_CHAIN = 60
_LONGEST_TEXT = 8_000
# A call that may run more functions than this says little about its result.
_MOST_CALLEES = 4
# How many callers are tried to learn whether a parameter ever holds a literal.
_PROBES = 24
# Among the positions of a variable's values, this is the argument that a parameter is given.
_ARGUMENT = -1
_WRITTEN_OUT = (form.Text, form.Scalar, form.Join, form.Defined, form.Collection, form.Tuple)
_ID = re.compile(r"(?:^|_)(?:id|pk|uuid|slug)$|[a-z](?:Id|ID|Uuid|Slug)$")
# The end of an address such as `/users/`, as opposed to a base such as `/api/v2/`.
_ENDS_IN_RESOURCE = re.compile(rf"(?<![\w-])(?!api/|rest/|v\d+/)[A-Za-z][\w-]*/(?:{UNKNOWN}/)?$")
# What follows a resource is mostly an id, so it is followed through only this many callers.
_REACH_OF_ID = 2
# A library's name for an HTTP method, such as `http.MethodGet` or `Method.GET`.
_METHOD_CONSTANT = re.compile(
    r"(?:Method\.?|METHOD_)(?i:(get|post|put|patch|delete|head|options|trace))$"
)


class Library(Protocol):
    """What the rules say of functions that have no code in the repository."""

    def result_of(self, call: Call, term: Term) -> Term | None: ...

    def gives_text(self, call: Call) -> bool: ...

    def passed_to(self, function: FunctionValue) -> Term | None: ...


class Evaluator:
    """Traces a value backwards to the literal, definition or library call that it comes from.

    Its methods may be called only inside `choices.explore`.
    """

    def __init__(self, program: Program, library: Library, choices: Choices) -> None:
        self.program, self.choices = program, choices
        self.arguments = Arguments(program, self.choices, self._is_worth_asking_callers)
        self.fields = Fields(program, self.choices, self)
        # The literals that `text` has used, each with the context that supplied it.
        self.literals: list[tuple[Context, str]] = []
        self._library = library
        self._lookup = cache(program.names.lookup)
        self._returning = cache(partial(_returning, program))
        self._depth = 0
        self._sought: Term | None = None
        self._is_probing = False
        # Each answer keeps its term alive, so that no later one takes over its id.
        self._holds_text: dict[tuple[int, Slot], tuple[bool, Term]] = {}
        self._fallbacks = cache(partial(fallbacks_of, program))
        self._options: dict[Hashable, Sequence[Expression]] = {}
        self._possible: dict[tuple[Slot, int], list[int]] = {}
        self._steps: dict[type, Callable[[Term, Any], Term | None]] = {
            form.Name: self._name,
            form.Imported: self._imported,
            form.Attribute: lambda term, node: self.fields.read(term.at(node.of), node.name),
            form.Either: lambda term, node: self.one_of(term, node.options),
            form.Await: lambda term, node: term.at(node.of),
            form.Typed: lambda term, node: node.of and term.at(node.of),
            form.Part: self._part,
            form.Receiver: self.fields.receiver,
            form.Super: self.fields.receiver,
            form.Result: self._result,
            Slot: self._variable,
        }

    def origin(self, term: Term, *, enter_calls: bool = True) -> Term:
        """The literal, definition or outside call that a term comes from, as far as is known."""
        if self._depth == _DEEPEST:
            return term.at(None)
        self._depth += 1
        length = 0
        while length < _LONGEST_CHAIN and (kind := type(term.node)) in self._steps:
            if (kind is form.Result and not enter_calls) or not self.choices.spend():
                break
            following = self._steps[kind](term, term.node)
            if following is None:
                break
            # A builder's chain may be hundreds of calls long, but it leads only to earlier calls.
            if kind is not form.Result or not _is_earlier_call(following, term):
                length += 1
            term = following
        self._depth -= 1
        return term

    def calls_behind(self, term: Term) -> Iterator[Term]:
        """Each call whose result a term is, from the nearest to the one that is its origin."""
        for _ in range(_DEEPEST):
            term = self.origin(term, enter_calls=False)
            if type(term.node) is not form.Result:
                return
            yield term
            term = self._result(term, term.node) or term.at(None)

    def text(self, term: Term, until: str = "") -> str:
        """A string's value, with `UNKNOWN` for each unknown part. Of a list, it is any item's."""
        outer, self._sought = self._sought, term
        found = self.origin(term)
        self._sought = outer
        node = found.node
        if type(node) is form.Text or (type(node) is form.Scalar and not is_null(node)):
            self.literals.append((found.context, node.text))
            return node.text
        if type(node) is External and (method := _METHOD_CONSTANT.search(node.name)):
            return method[1].upper()
        if self._depth == _DEEPEST or not self.choices.spend():
            return UNKNOWN
        self._depth += 1
        text = UNKNOWN
        if type(node) is form.Join:
            text = self._joined(found, node, until)
        elif item := self.any_item(found):
            text = self.text(item, until)
        self._depth -= 1
        return text

    def disclosed(self, term: Term, until: str = "") -> str:
        """Like `text`, but a secret is unknown, since redaction would miss it inside an address."""
        text = self.text(term, until)
        name = plain_name(term.node) if isinstance(term.node, form.Form) else ""
        return UNKNOWN if name and text != UNKNOWN and is_secret(name, text) else text

    def items(self, term: Term) -> list[Term]:
        """The items of a list or the values of a dictionary, in order."""
        found = self.origin(term)
        return [found.at(item) for item in _items_of(found)]

    def any_item(self, term: Term) -> Term | None:
        found = self.origin(term)
        return self._any_of(found, _items_of(found))

    def any_key(self, term: Term) -> Term | None:
        """The key of the entry whose value `any_item` gives."""
        found = self.origin(term)
        return self._any_of(found, found.node.keys if type(found.node) is form.Collection else ())

    def _any_of(self, found: Term, items: Sequence[Expression | None]) -> Term | None:
        if not items:
            return None
        position = self.choices.choose(_question(found), range(len(items)), wide=True)
        return found.at(items[position])

    def one_of(self, term: Term, options: Sequence[Expression]) -> Term:
        known = self._options.get(term.identity)
        if known is None:
            known = self._options[term.identity] = _likely(term, options)
        return term.at(self.choices.choose(_question(term), known))

    def meaning(self, term: Term, meanings: Sequence[Meaning]) -> Term | None:
        if not meanings:
            return None
        chosen = meanings[0] if len(meanings) == 1 else self.choices.choose(meanings[0], meanings)
        return Term(chosen.unit if type(chosen) is Slot else term.unit, chosen, term.context)

    def _joined(self, term: Term, join: form.Join, until: str) -> str:
        text = ""
        for part in map(term.at, join.parts):
            if until and text.endswith("/") and _is_named_as_id(part):
                piece = UNKNOWN
            elif until and _ENDS_IN_RESOURCE.search(text):
                piece = self._id(part, until)
            else:
                piece = self.disclosed(part, until)
            text += piece.lstrip(UNKNOWN) if text.endswith(UNKNOWN) else piece
            if until and until in piece:
                break
            if len(text) > _LONGEST_TEXT:
                return text[:_LONGEST_TEXT] + UNKNOWN
        return text

    def _id(self, part: Term, until: str) -> str:
        """An id is handed down from far away, and following it would multiply the choices."""
        reach = self.arguments.reach
        self.arguments.reach = min(reach, _REACH_OF_ID)
        text = self.disclosed(part, until)
        self.arguments.reach = reach
        return UNKNOWN if text.isdecimal() else text

    # One step back from each kind of node

    def _name(self, term: Term, name: form.Name) -> Term | None:
        found = self._lookup(term.unit, name)
        if type(found) is ClassValue:
            implied = Term(found.unit, form.Receiver(found.index), term.context)
            return self.fields.read(implied, name.name)
        return self.meaning(term, found)

    def _imported(self, term: Term, imported: form.Imported) -> Term | None:
        return self.meaning(term, self.program.names.imported(term.unit, imported.index))

    def _part(self, term: Term, part: form.Part) -> Term | None:
        if part.position == ANY_POSITION:
            return self.any_item(term.at(part.of))
        whole = term.at(part.of)
        items = self.items(whole)
        if not items and part.position == 0 and (call := whole.call):
            # Of a library function's several results, a rule describes the first.
            return self._library.result_of(call, whole)
        return items[part.position] if part.position < len(items) else None

    def _result(self, term: Term, result: form.Result) -> Term | None:
        call = Call(term.unit, result.site)
        if described := self._library.result_of(call, term):
            return described
        functions = self._returning(call)
        if not functions:
            return None
        callee = term.unit.facts.sites[result.site].callee
        if len(functions) > _MOST_CALLEES and type(getattr(callee, "of", None)) is form.Receiver:
            # Each subclass has a method of its own, so choosing a subclass chooses among them.
            chosen = self.origin(term.at(callee)).defined
            functions = [each for each in functions if each is chosen]
        if not 0 < len(functions) <= _MOST_CALLEES:
            return None
        function = self.choices.choose(("callee", term.unit, result.site), functions)
        receiver = term.at(callee.of) if type(callee) is form.Attribute else term.context.receiver
        context = replace(term.context, function=function, entry=term, receiver=receiver)
        return self.returned_by(function, Term(function.unit, None, context))

    def returned_by(self, function: FunctionValue, inside: Term) -> Term | None:
        returned = function.definition.returns.values
        return self.one_of(inside.at(form.Defined(function.index)), returned) if returned else None

    def _variable(self, term: Term, slot: Slot) -> Term | None:
        values, assignment = slot.variable.values, term.context.assignment
        parameter = self.arguments.parameter_in(slot)
        end = assignment[1] if assignment and assignment[0] is slot else len(values)
        first = 1 if parameter and parameter.has_default else 0
        if first >= end:
            return self._argument(term, parameter) if parameter else None
        if parameter is None and len(values) == 1:
            return Term(slot.unit, values[0], replace(term.context, assignment=(slot, 0)))
        positions = self._possible_values(term, slot, first, end)
        if parameter and not any(_extends(self.program, slot, values[n]) for n in positions):
            positions = self._with_argument(term, parameter, positions)
        if not positions:
            return None
        position = positions[0]
        if len(positions) > 1:
            position = self.choices.choose((*_question(term), end), positions)
        if parameter and position == _ARGUMENT:
            return self._argument(term, parameter)
        return Term(slot.unit, values[position], replace(term.context, assignment=(slot, position)))

    def _argument(self, term: Term, parameter: Parameter) -> Term | None:
        given = self.arguments.given_to(parameter, term.context)
        if given is None and parameter.name == first_parameter(parameter.function):
            return self._library.passed_to(parameter.function)
        return given

    def _with_argument(self, term: Term, parameter: Parameter, positions: list[int]) -> list[int]:
        """Add a parameter's argument to its assignments. One that is known rules out a fallback."""
        others = [n for n in positions if n not in self._fallbacks(parameter.slot)]
        given = others != positions and self.arguments.given_to(parameter, term.context)
        if not given:
            return [_ARGUMENT, *positions]
        found = self.origin(given).node
        if is_null(found):
            return positions
        is_default = given.node is parameter.slot.variable.values[0]
        is_known = isinstance(found, _WRITTEN_OUT) and not is_default
        return [_ARGUMENT, *(others if is_known else positions)]

    def _possible_values(self, term: Term, slot: Slot, first: int, end: int) -> list[int]:
        """Which assignments a variable may end up with. One that appends includes those before."""
        values, program = slot.variable.values, self.program
        if end - first == 1 and type(values[first]) is not form.Join:
            return [first]
        if (slot, end) in self._possible:
            return self._possible[slot, end]
        possible, depends_on_choices = [], False
        for position in reversed(range(first, end)):
            value = values[position]
            if type(value) is not form.Join or not _extends(program, slot, value):
                possible.append(position)
                if self._is_reformatted(slot, value):
                    break
                continue
            depends_on_choices = True
            added = [part for part in _flattened(value) if not _names(program, slot, part)]
            # Code that appends an optional argument does so only when it is given.
            if not any(is_null(self.origin(term.at(part)).node) for part in added):
                possible.append(position)
                # Of several literal endings, each is probably in a branch of its own.
                if sum(_appends_literal(program, slot, each) for each in values) < 2:
                    break
        possible = [n for n in reversed(possible) if not is_null(values[n])] or possible[:1]
        if not depends_on_choices:
            self._possible[slot, end] = possible
        return possible

    def _is_reformatted(self, slot: Slot, value: Expression) -> bool:
        """Whether `x = format("...", x)` always runs, so that no earlier text is left in `x`."""
        if (
            type(value) is not form.Result
            or (site := slot.unit.facts.sites[value.site]).guard != "always"
        ):
            return False
        is_given = any(_names(self.program, slot, each) for each in site.arguments)
        return is_given and self._library.gives_text(Call(slot.unit, value.site))

    def _is_worth_asking_callers(self, parameter: Slot) -> bool:
        """False for an id that is passed down through many callers and is never a literal."""
        sought = self._sought
        if sought is None or self._is_probing:
            return True
        key = (id(sought.node), parameter)
        if key not in self._holds_text:
            self._is_probing, used = True, len(self.literals)
            depth, self._depth = self._depth, 0
            reach = self.arguments.reach

            def probe() -> str:
                text, self.arguments.reach = self.text(sought), reach
                return text

            texts = self.choices.explore(probe, _PROBES)
            self._holds_text[key] = any(set(text) != {UNKNOWN} for text in texts), sought
            self._is_probing, self._depth = False, depth
            del self.literals[used:]
        return self._holds_text[key][0]


def _likely(term: Term, options: Sequence[Expression]) -> Sequence[Expression]:
    """The options that are worth following."""
    # An object that is spread into a literal is read through that literal.
    spread = _spread_into(term, options)
    known = [each for each in options if not is_null(each) and each not in spread] or options
    # In `options || {}`, the empty one only stands in for a value that was left out.
    known = [each for each in known if not _is_empty(term, each)] or known
    if form.Join in map(type, known):
        # In `id && base + id`, the first only guards the second.
        return [each for each in known if not _is_named_as_id(term.at(each))]
    return known


def _is_named_as_id(term: Term) -> bool:
    return isinstance(term.node, (form.Name, form.Attribute)) and bool(_ID.search(term.node.name))


def _question(term: Term) -> tuple[object, ...]:
    """Identifies a choice. A function that is entered from two calls chooses afresh in each."""
    entry = term.context.entry
    return term.identity, entry and entry.call


def _returning(program: Program, call: Call) -> list[FunctionValue]:
    """The functions whose result a call may give, unless it makes an object."""
    invocations = program.invocations(call)
    if any(invocation.made for invocation in invocations):
        return []
    functions = (invocation.function for invocation in invocations)
    return [each for each in functions if each and each.definition.returns.values]


def _is_earlier_call(one: Term, other: Term) -> bool:
    if type(one.node) is not form.Result or type(other.node) is not form.Result:
        return False
    return one.unit is other.unit and one.node.site < other.node.site


def _spread_into(term: Term, options: Sequence[Expression]) -> list[Expression]:
    literals = [term.unit.facts.scopes[o.scope] for o in options if type(o) is form.Defined]
    held = [v.values[0] for each in literals for key, v in each.variables.items() if is_spread(key)]
    return [o for value in held for o in (value.options if type(value) is form.Either else [value])]


def _is_empty(term: Term, option: Expression) -> bool:
    if type(option) is form.Defined:
        literal = term.unit.facts.scopes[option.scope]
        return type(literal) is Class and not (literal.name or literal.variables or literal.bases)
    return type(option) is form.Collection and not option.items


def _items_of(term: Term) -> Sequence[Expression | None]:
    node = term.node
    if type(node) is form.Collection or type(node) is form.Tuple:
        return node.items
    return node.contents[-1:] if type(node) is form.Container else ()


def _flattened(part: Expression | None) -> list[Expression | None]:
    if type(part) is not form.Join:
        return [part]
    return [each for inner in part.parts for each in _flattened(inner)]


def _names(program: Program, slot: Slot, part: Expression | None) -> bool:
    return type(part) is form.Name and program.names.lookup(slot.unit, part) == (slot,)


def _extends(program: Program, slot: Slot, value: Expression) -> bool:
    return type(value) is form.Join and any(_names(program, slot, part) for part in value.parts)


def _appends_literal(program: Program, slot: Slot, value: Expression) -> bool:
    is_literal = type(value) is form.Join and type(value.parts[-1]) is form.Text
    return is_literal and _extends(program, slot, value)
