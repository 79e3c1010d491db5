"""Each framework's file is valid, and its examples hold."""

from pathlib import Path

import pytest

import cartographer
from cartographer import frameworks
from cartographer.records.endpoints import shown
from cartographer.system.own_rules import check
from tests.support import write_repo

FILES = sorted(Path(frameworks.__file__).parent.glob("*/*.toml"))


def name_of(file):
    return f"{file.parent.name}-{file.stem}"


def described(entity):
    fields = [field.name for field in entity.fields]
    relations = [f"{each.name} -> {each.target}{'*' * each.many}" for each in entity.relations]
    return f"{entity.name} ({entity.table}): {', '.join(fields + relations)}"


def found_in(index):
    graph = index._graph
    name = {symbol.id: symbol.name for symbol in graph.symbols}
    routes = [each for each in graph.endpoints if (each.via, each.side) == ("http", "serves")]
    return {
        "routes": {f"{r.method} {shown(r.key)} -> {name[r.symbol]}".strip() for r in routes},
        "commands": {f"{s.name} -> {name[s.symbol]}" for s in graph.starts if s.kind == "commands"},
        "tasks": {f"{s.name} -> {name[s.symbol]}" for s in graph.starts if s.kind == "worker"},
        "links": {f"{k.via} {name[k.caller]} -> {name[k.callee]}" for k in graph.links},
        "entities": set(map(described, graph.entities)),
        "accesses": {
            f"{name[a.symbol]} {a.kind}s {graph.entities[a.entity].name}" for a in graph.accesses
        },
        "effects": {f"{each.kind} {name[each.caller]}" for each in graph.exits},
        "settings": {
            s.name + ("" if s.default is None else f"={s.default}") + " required" * s.required
            for s in graph.settings
        },
        "needs": {client.kind for client in graph.clients},
        "deployments": {" -> ".join([d.name, *d.depends_on]) for d in graph.deployments},
        "functions": {each.name for each in graph.symbols if each.kind == "function"},
        "tests": {each.name for each in graph.symbols if each.test},
        "entrypoints": {entry.file for entry in index.map().entrypoints},
    }


@pytest.mark.parametrize("file", FILES, ids=name_of)
def test_framework(file, tmp_path):
    framework = frameworks.parse(file.read_text(encoding="utf-8"))
    check(framework)
    assert framework.source and framework.example
    for number, example in enumerate(framework.example):
        index = cartographer.index_repo(write_repo(tmp_path / str(number), example.files))
        found = found_in(index)
        stated = {kind: getattr(example, kind) for kind in found}
        expected = {kind: set(items) for kind, items in stated.items() if items is not None}
        assert any(expected.values())
        assert {kind: found[kind] for kind in expected} == expected
