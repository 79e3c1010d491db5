"""Broken source is ordinary input, and a handler's fault costs only its node."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks import fuzz
from cartographer import languages
from cartographer.languages.python.grammar import GRAMMAR
from cartographer.languages.python.walker import PythonWalker
from cartographer.languages.syntax import parse

CASES = Path(fuzz.__file__).with_name("cases")


def samples_by_language():
    found = {}
    for case in sorted(CASES.glob("*.json")):
        for path, text in json.loads(case.read_bytes())["files"].items():
            language = languages.Conventions().language_of(path)
            if language and isinstance(text, str) and len(text) <= fuzz.LARGEST_FILE:
                sample = fuzz.Sample(language, languages.suffix_of(path), text)
                found.setdefault(language, []).append(sample)
    return found


SAMPLES = samples_by_language()


@pytest.mark.parametrize("language", sorted(SAMPLES))
def test_no_handler_fails_on_mutated_source(language):
    found = fuzz.fuzz(SAMPLES[language], trials=300, seed=0)
    assert {fault: fuzz.shrink(sample, fault).text for fault, sample in found.items()} == {}


def test_a_handler_that_fails_costs_only_its_node():
    def broken(walker, node):
        with walker.scopes.block("failure"):
            raise IndexError

    grammar = replace(GRAMMAR, handlers={**GRAMMAR.handlers, "delete_statement": broken})
    facts = PythonWalker(grammar).run(parse("python", b"before()\ndel x\nafter()\n"))

    assert [(site.callee.name, site.scope, site.guard) for site in facts.sites] == [
        ("before", 0, "always"),
        ("after", 0, "always"),
    ]
    [fault] = facts.faults
    assert fault.startswith("line 2: delete_statement: IndexError at ")
