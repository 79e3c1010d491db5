"""Steps that build a text."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from cartographer.records import expressions as form
from cartographer.system.formatting import fill_braces, fill_printf, fill_settings
from cartographer.system.steps.table import step
from cartographer.system.terms import Term, arguments_of

if TYPE_CHECKING:
    from cartographer.system.reader import Reader


@step("@printf")
def _printf(reader: Reader, term: Term, first: str = "1") -> Term | None:
    return _formatted(reader, term, int(first), fill_printf)


@step("@format")
def _format(reader: Reader, term: Term, first: str = "1") -> Term | None:
    return _formatted(reader, term, int(first), fill_braces)


def _formatted(
    reader: Reader, term: Term, first: int, fill: Callable[[str, Callable[[int | str], str]], str]
) -> Term:
    call, evaluator = reader.subject, reader.evaluator
    given = arguments_of(call)[first:]
    if len(given) == 1:
        given = evaluator.items(given[0]) or given

    def argument(key: int | str) -> str:
        if isinstance(key, int):
            return evaluator.disclosed(given[key] if key < len(given) else call.at(None))
        named = reader.member(call, key) or (reader.member(given[0], key) if given else None)
        return evaluator.disclosed(named or call.at(form.Name(key, reader.program.scope_of(call))))

    return term.literal(fill(evaluator.text(term), argument))


@step("@joined")
def _joined(reader: Reader, term: Term, separator: str = "") -> Term | None:
    parts = arguments_of(term) if term is reader.subject else reader.evaluator.items(term)
    texts = [reader.evaluator.disclosed(part) for part in parts]
    # A part that brings its own separator gets no second one, as in a path.
    heads = [text.removesuffix(separator) for text in texts[:-1]] + texts[-1:]
    texts = heads[:1] + [text.removeprefix(separator) for text in heads[1:]]
    return term.literal(separator.join(texts)) if parts else None


@step("@spelled")
def _spelled(reader: Reader, term: Term, template: str) -> Term:
    return term.literal(reader.text(term, template))


@step("@setting")
def _setting(reader: Reader, term: Term, key: str) -> Term | None:
    key = key.replace("*", reader.evaluator.text(term)) if "*" in key else key
    value = reader.program.names.layout.setting(term.unit.path, key)
    return None if value is None else _configured(reader, term.literal(value))


@step("@configured")
def _configured(reader: Reader, term: Term) -> Term:
    setting = partial(reader.program.names.layout.setting, term.unit.path)
    return term.literal(fill_settings(reader.evaluator.text(term), setting))
