"""The steps of a picker that lead away from a value: to other calls, or to files and folders."""

from __future__ import annotations

from collections.abc import Callable
from posixpath import dirname, normpath
from typing import TYPE_CHECKING

from cartographer.frameworks.patterns import matches
from cartographer.linking.values import FunctionValue, Outside, Unit
from cartographer.records import expressions as form
from cartographer.records.endpoints import UNKNOWN
from cartographer.records.expressions import plain_name
from cartographer.system.findings import nearest
from cartographer.system.terms import Call, Term

if TYPE_CHECKING:
    from cartographer.system.reader import Reader


def _called(reader: Reader, term: Term, *names: str) -> Term | None:
    """A call of one of the value's methods, anywhere in the same file."""
    origin = reader.evaluator.origin
    made = origin(term).call
    for number, site in enumerate(term.unit.facts.sites if made else ()):
        callee = site.callee
        if type(callee) is not form.Attribute or not matches(plain_name(callee), names):
            continue
        if origin(term.at(callee.of)).call == made:
            return Call(term.unit, number).term
    return None


def _elsewhere(reader: Reader, term: Term, name: str) -> Term | None:
    """The project's nearest call of that name, such as one that sets an option for all routes."""
    calls = reader.calls_named(name)
    index = nearest(term.unit.path, [call.unit.path for call in calls])
    return None if index is None else calls[index].term


def _variable(reader: Reader, term: Term, name: str) -> Term | None:
    return term.at(form.Name(name, reader.program.scope_of(term)))


def _returned(reader: Reader, term: Term) -> Term | None:
    found = reader.evaluator.origin(term)
    function = found.defined
    return (
        reader.evaluator.returned_by(function, found) if type(function) is FunctionValue else None
    )


def _own(reader: Reader, term: Term) -> Term | None:
    """The name of the repository's own function or class, if the value is one."""
    definition = next(iter(reader.definitions(term)), None)
    return term.literal(definition.definition.name or UNKNOWN) if definition else None


def _known(reader: Reader, term: Term) -> Term | None:
    return None if type(reader.evaluator.origin(term).node) is Outside else term


def _registered(reader: Reader, term: Term, name: str) -> Term | None:
    """The value of a dotted key, whose first word some call gives to a factory of settings."""
    section, *keys = reader.evaluator.text(term).split(".")
    for call in reader.calls_named(name):
        if call.site.arguments[:-1] == [form.Text(section)]:
            found = _returned(reader, call.term.at(call.site.arguments[-1]))
            for key in keys:
                found = found and reader.member(found, key)
            return found
    return None


def _place(reader: Reader, term: Term, *dependencies: str) -> Term | None:
    path, layout = term.unit.path, reader.program.names.layout
    places = (layout.place_in_project(path, dependency) for dependency in dependencies)
    return next((term.literal(place) for place in places if place), None)


def _files_in(reader: Reader, term: Term) -> Term | None:
    found = _file_under(reader, term)
    if found is None:
        return None
    return Term(found[1], reader.program.names.definitions.module(found[1].path))


def _folders_in(reader: Reader, term: Term) -> Term | None:
    found = _file_under(reader, term)
    return term.literal(dirname(found[1].path.removeprefix(found[0]))) if found else None


def _file_under(reader: Reader, term: Term) -> tuple[str, Unit] | None:
    """A folder, named from that of the term's file, and the same file in it for both steps."""
    relative = reader.evaluator.text(term).rpartition(UNKNOWN)[2].lstrip("/")
    folder = normpath(f"/{dirname(term.unit.path)}/{relative}").lstrip("/") + "/"
    units = [unit for unit in reader.program.own_units if unit.path.startswith(folder)]
    if not relative or not units:
        return None
    return folder, reader.evaluator.choices.choose(("file", folder), units, wide=True)


STEPS: dict[str, Callable[..., Term | None]] = {
    "@called": _called,
    "@elsewhere": _elsewhere,
    "@variable": _variable,
    "@returned": _returned,
    "@own": _own,
    "@known": _known,
    "@registered": _registered,
    "@place": _place,
    "@files_in": _files_in,
    "@folders_in": _folders_in,
}
