"""Which handlers render which templates. A relative address starts at those handlers' routes."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from cartographer.linking.values import ClassValue, FunctionValue
from cartographer.records.endpoints import Endpoint
from cartographer.records.expressions import Attribute, Expression, Name, Text, plain_name
from cartographer.records.graph import file_of
from cartographer.system.reader import Reader
from cartographer.system.terms import Definition, Term

# In the name of a function or a field that takes a template's name.
_RENDERING = re.compile(r"render|view|template|html", re.IGNORECASE)
_TEMPLATE_KEYWORDS = frozenset({"name", "template", "template_name"})


def views_of(reader: Reader, endpoints: Sequence[Endpoint]) -> Iterator[tuple[str, str]]:
    """Each route's handler, with each text in it that may name a template."""
    handlers = {each.symbol for each in endpoints if (each.via, each.side) == ("http", "serves")}
    files = {file_of(symbol) for symbol in handlers}
    for unit in (each for each in reader.program.own_units if each.path in files):
        for handler in unit.defined.values():
            if isinstance(handler, (ClassValue, FunctionValue)) and handler.identifier in handlers:
                for each in (handler, *_renderers(reader, handler, handlers)):
                    yield from ((handler.identifier, text) for text in _texts(reader, each))


def _renderers(reader: Reader, handler: Definition, handlers: set[str]) -> Iterator[Definition]:
    """The functions beside a handler, such as `renderLoginPage`, to which it leaves its page."""
    for call in reader.program.calls_in(handler):
        if _RENDERING.search(plain_name(call.site.callee)):
            for invocation in reader.program.invocations(call):
                called = invocation.function
                if called and called.unit is handler.unit and called.identifier not in handlers:
                    yield called


def _texts(reader: Reader, definition: Definition) -> Iterator[str]:
    for value in _candidates(reader, definition):
        if isinstance(value, (Text, Name, Attribute)):
            yield from reader.each(partial(_literal, reader, Term(definition.unit, value)))


def _candidates(reader: Reader, handler: Definition) -> Iterator[Expression | None]:
    if isinstance(handler, FunctionValue):
        yield from handler.definition.returns.values
    for call in reader.program.calls_in(handler):
        if _RENDERING.search(plain_name(call.site.callee)):
            yield from call.site.arguments[:2]
            keywords = (call.site.keywords or {}).items()
            yield from (value for name, value in keywords if name in _TEMPLATE_KEYWORDS)
    for around in reader.program.enclosing(handler.unit, handler.index):
        for name, field in around.definition.variables.items():
            if name.lower().startswith("template"):
                yield from field.values


def _literal(reader: Reader, term: Term) -> str | None:
    """A parameter, such as the request, is not worth following to its callers."""
    if any(map(reader.program.function_taking, reader.program.slots(term))):
        return None
    found = reader.evaluator.origin(term, enter_calls=False).node
    return found.text if type(found) is Text else None
