"""Dart."""

import re
from collections.abc import Sequence
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.records.facts import Facts
from cartographer.records.files import Tree
from cartographer.records.layout import Layout

# What a part imports when it names its library, and not its library's file.
OWN_LIBRARY = "<library>"


def lower(suffix: str, text: str) -> Facts:
    from cartographer.languages.dart import grammar

    return grammar.lower(text)


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    from cartographer.languages.dart import layout

    return layout.survey(tree, paths)


LANGUAGE = Language(
    lower=lower,
    survey=survey,
    prelude=Path(__file__).with_name("prelude.dart"),
    import_statement=re.compile(r"\nimport +['\"][^;]{0,500};"),
    import_keyword="import",
    roles={
        "test": re.compile(r"_test\.dart$|(^|/)(integration_test|test_driver)/"),
        "generated": re.compile(
            r"\.(g|gr|gen|freezed|mapper|mocks|config|chopper|drift|pb\w*)\.dart$|/\.dart_tool/"
        ),
        "script": re.compile(r"^(?!(.*/)?lib/)(.*/)?(tool|hook)/"),
    },
)
