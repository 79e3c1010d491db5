"""Steps to files, folders and modules."""

from __future__ import annotations

from posixpath import dirname, normpath
from typing import TYPE_CHECKING

from cartographer.linking.values import Unit
from cartographer.records.endpoints import UNKNOWN
from cartographer.system.steps.table import step
from cartographer.system.terms import Term

if TYPE_CHECKING:
    from cartographer.system.reader import Reader


@step("@file")
def _file(reader: Reader, term: Term) -> Term:
    return term.literal(term.unit.path)


@step("@place")
def _place(reader: Reader, term: Term, *dependencies: str) -> Term | None:
    path, layout = term.unit.path, reader.program.names.layout
    places = (layout.place_in_project(path, dependency) for dependency in dependencies)
    return next((term.literal(place) for place in places if place), None)


@step("@module")
def _module(reader: Reader, term: Term) -> Term | None:
    names = reader.program.names
    key = names.locate(term.unit, reader.evaluator.text(term))
    return term.at(names.definitions.module(key)) if key else None


@step("@definition_at")
def _definition_at(reader: Reader, term: Term) -> Term | None:
    module, _, name = reader.evaluator.text(term).replace(":", ".").rpartition(".")
    found = _module(reader, term.literal(module)) if module else None
    return found and reader.evaluator.fields.read(found, name)


@step("@file_at")
def _file_at(reader: Reader, term: Term) -> Term | None:
    unit = reader.program.file_ending_with(reader.evaluator.text(term), near=term.unit)
    return Term(unit, reader.program.names.definitions.module(unit.path)) if unit else None


@step("@files_in")
def _files_in(reader: Reader, term: Term) -> Term | None:
    found = _file_under(reader, term)
    if found is None:
        return None
    return Term(found[1], reader.program.names.definitions.module(found[1].path))


@step("@folders_in")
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
