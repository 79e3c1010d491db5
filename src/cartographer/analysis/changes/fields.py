"""A slice through an application that adds a field, after one that takes few files."""

from collections.abc import Sequence
from functools import partial
from importlib.resources import files
from itertools import islice
from typing import get_args

import tomli

from cartographer.analysis.changes.candidates import Candidate, shortlist
from cartographer.analysis.changes.footprints import Footprints, Layer
from cartographer.analysis.changes.samples import copy_test, place_test, smallest_test
from cartographer.analysis.codebase import TYPES, Codebase
from cartographer.analysis.entities import Entities
from cartographer.analysis.excerpts import excerpt
from cartographer.analysis.names import folder_of, likeness, stem
from cartographer.analysis.paths.wordlists import has_word
from cartographer.analysis.testing.mentions import has_identifier
from cartographer.analysis.testing.suite import Suite
from cartographer.records.entities import Entity
from cartographer.records.map import FirstChange, Move
from cartographer.records.spelling import folded
from cartographer.wording import Wording

_MOST_ENTITIES = 4
# A field that is spelt in more files than this is no example for a first change.
_MOST_FILES = 14
_TO_EDIT: Sequence[Layer] = [each for each in get_args(Layer) if each not in ("migration", "test")]


def field_candidates(codebase: Codebase, words: Wording) -> list[Candidate]:
    weights = islice(codebase.shared(Entities).weights.items(), _MOST_ENTITIES)
    entities = {codebase.graph.entities[index]: weight for index, weight in weights}
    if not entities or not codebase.subject:
        return []
    footprints = Footprints(codebase, list(entities))
    # A type with a field's name would be taken for it wherever it is used.
    types = {symbol.name for symbol in codebase.subject_symbols if symbol.kind in TYPES}
    candidates = []
    for entity, weight in entities.items():
        relations = {relation.name for relation in entity.relations}
        for field in (each for each in entity.fields if each.name not in relations):
            if field.name in types or has_word(field.name, "changes.bookkeeping"):
                continue
            footprint = footprints.of(entity, field.name)
            layers = footprint.files
            count = sum(len(layers.get(layer, ())) for layer in _TO_EDIT)
            is_served = not layers.keys().isdisjoint(("contract", "carrier", "handler"))
            clients = " ".join(map(stem, layers.get("client", ())))
            if "model" not in layers or not (is_served or clients) or count > _MOST_FILES:
                continue
            features = {
                "entity": weight,
                "one_sided": not (is_served and clients),
                "editable": has_word(clients, "actions.editors"),
                "has_logic": 1 - 1 / (1 + len(layers.get("logic", ()))),
                "has_migration": "migration" in layers,
                "tested": "test" in layers,
                "files": count / _MOST_FILES,
                "ambiguous": footprint.is_ambiguous,
                "plain_type": has_word(field.type, "changes.plain_types"),
                "housekeeping": has_word(entity.name, "journeys.housekeeping"),
            }
            write = partial(_write, codebase, footprints, entity, field.name, words)
            candidates.append(Candidate("field", features, write))
    return shortlist(candidates)


def _write(
    codebase: Codebase, footprints: Footprints, entity: Entity, field: str, words: Wording
) -> FirstChange:
    suite, footprint = codebase.shared(Suite), footprints.of(entity, field)
    layers = footprints.places(entity, field, footprint)
    steps = [(n, place) for n in get_args(Layer) if n != "test" for place in layers.get(n, ())]
    moves = [Move(_instruction(codebase, n, at.file, field, words), at) for n, at in steps]
    model = layers["model"][0]
    sources = (place.file for _, place in steps if place.file in codebase.subject)
    server = next(sources, next(iter(codebase.subject)))
    tests = [at.file for at in layers.get("test", ()) if at.file in suite.runnable]
    tests = [test for test in tests if suite.are_kin(server, test)]
    tests.sort(key=lambda test: -likeness(entity.name, stem(test)))
    sample = smallest_test(
        suite,
        tests,
        f"{entity.name} {field}",
        lambda text: has_identifier(folded(field), folded(text)),
    )
    test = (
        copy_test(suite, sample, field, words)
        if sample
        else place_test(suite, server, entity.name, words)
    )
    why = words.say(
        "`{field}` is spelt in few files, and they show the way.",
        field=field,
    )
    if footprint.is_ambiguous:
        why += " " + words.say("The name may mean other things too, so the list may be inexact.")
    return FirstChange(
        words.say("Add a field to `{entity}`, like `{field}`", entity=entity.name, field=field),
        model.file,
        model.line,
        "extend",
        why,
        (*moves, test.move),
        words.say("If yours is optional or has a default, existing rows and clients keep working."),
        test.file,
        test.command,
        excerpt(codebase, model.file, model.line, 4, 4),
    )


def _instruction(codebase: Codebase, layer: Layer, path: str, field: str, words: Wording) -> str:
    match layer:
        case "model":
            return words.say("Add yours to the model, beside `{field}`.", field=field)
        case "migration":
            text = words.say("Add the column in a new migration. Leave this older one as it is.")
            if command := _generator(codebase, path):
                text += " " + words.say("`{command}` starts one.", command=command)
            return text
        case "schema":
            return words.say("Bring this schema up to date.")
        case "query":
            return words.say("Read and write it in the queries here.")
        case "contract" | "carrier":
            return words.say("Add it to the data that is sent and received.")
        case "generated" | "generated client":
            return words.say("This file is generated. Generate it again instead of editing it.")
        case "handler":
            return words.say("Take it from the request, or put it in the response.")
        case "client":
            return words.say("Carry it through the user interface.")
    return words.say("`{field}` is used here too. See whether yours needs the same.", field=field)


def _generator(codebase: Codebase, migration: str) -> str:
    text = files(__package__).joinpath("migrations.toml").read_text(encoding="utf-8")
    environment = f"{folder_of(folder_of(migration))}/env.py"
    evidence = "\n".join([migration, codebase.text(migration), codebase.text(environment)])
    return next((command for mark, command in tomli.loads(text).items() if mark in evidence), "")
