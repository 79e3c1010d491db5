"""Calls, attributes and annotations that read one key each, through any helpers around them."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from cartographer.frameworks.rules import Picker, Setting
from cartographer.linking.values import Unit
from cartographer.records.configuration import SettingUse, is_key
from cartographer.records.expressions import Expression, Form, plain_name
from cartographer.system.configuration.fallbacks import fallbacks_in
from cartographer.system.configuration.values import default_text, is_required, stated_default
from cartographer.system.reader import Reader
from cartographer.system.selection import Match
from cartographer.system.terms import Call, Term

# What a helper does about a missing value is in its branches, which the facts leave out. Its names
# tell: `mustGetenv(key)` fails, and `getenv(key, fallback)` does not.
_INSISTS = re.compile(r"must|require|or_?(?:die|fail|panic|throw|raise)", re.IGNORECASE)
_FALLBACK = re.compile(r"\$?(?:default|fallback|def$|def_?val|dflt)", re.IGNORECASE)


class Reads:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._program = reader, reader.program
        self._fallbacks = cache(_fallbacks_of)

    def found(self) -> Iterator[tuple[Setting, SettingUse]]:
        for rule, match in self._reader.matches(Setting):
            places: dict[SettingUse, set[str | None]] = {}
            for use in self._reader.each_at(rule, match, self._read):
                places.setdefault(replace(use, default=None), set()).add(use.default)
            for use, defaults in places.items():
                # A default that depends on other things is not known.
                yield rule, replace(use, default=defaults.pop() if len(defaults) == 1 else None)

    def _read(self, rule: Setting, match: Match) -> SettingUse | None:
        reader, term = self._reader, match.term
        reader.evaluator.literals.clear()
        name = reader.text(term, rule.name)
        if not is_key(name):
            return None
        caller = self._caller_of_helper(term)
        value = (
            stated_default(reader, rule, term)
            or self._fallback(term)
            or (caller and self._passed_fallback(caller))
        )
        # In a branch, the code has usually checked that the key is set, or that it is needed.
        is_certain = all(each.site.guard == "always" for each in (term.call, caller) if each)
        insists = caller is not None and _insists(caller)
        is_lenient = bool(value or (caller and self._fallback_parameter(caller)))
        required = not is_lenient and (insists or (is_certain and is_required(reader, rule, term)))
        if caller:
            where = caller.unit.path, caller.site.line, self._program.symbol_at(caller)
        else:
            where = term.unit.path, match.line, self._program.symbols.around(term.unit, match.scope)
        file, line, symbol = where
        default = default_text(reader, value)
        return SettingUse(name, file, line, "code", symbol, default, required, fallback=bool(value))

    def _caller_of_helper(self, read: Term) -> Call | None:
        """The outermost call that gave a part of the key, unless that is the read itself."""
        contexts = [context for context, text in self._reader.evaluator.literals if text]
        outermost = max(contexts, key=lambda context: context.distance, default=None)
        return outermost.holder if outermost and outermost.holder != read.call else None

    def _fallback(self, read: Term) -> Term | None:
        fallbacks = self._fallbacks(read.unit)
        found = fallbacks.get(read.node) if isinstance(read.node, Form) else None
        return read.at(found) if found else None

    def _passed_fallback(self, caller: Call) -> Term | None:
        picker = self._fallback_parameter(caller)
        return self._reader.pick(caller.term, picker) or self._fallback(caller.term)

    def _fallback_parameter(self, caller: Call) -> Picker:
        for invocation in self._program.invocations(caller):
            parameters = invocation.function.definition.parameters if invocation.function else []
            for position, parameter in enumerate(parameters, start=invocation.shift):
                if _FALLBACK.match(parameter.name):
                    return f"{parameter.name}|{position}"
        return ""


def _insists(helper: Call) -> bool:
    return helper.site.guard == "always" and bool(_INSISTS.search(plain_name(helper.site.callee)))


def _fallbacks_of(unit: Unit) -> dict[Expression, Expression]:
    return fallbacks_in(unit.facts)
