"""Scala 2 and 3."""

import re
from collections.abc import Sequence
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.records.facts import Facts
from cartographer.records.files import Tree
from cartographer.records.layout import Layout


def lower(suffix: str, text: str) -> Facts:
    from cartographer.languages.scala import grammar

    return grammar.lower(text)


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    from cartographer.languages.scala import layout

    return layout.survey(tree, paths)


LANGUAGE = Language(
    lower=lower,
    survey=survey,
    prelude=Path(__file__).with_name("prelude.scala"),
    roles={
        "test": re.compile(
            r"(^|/)src/(test|it|multi-jvm)/"
            r"|^(?!(.*/)?(src/main|app)/).*[a-z](Spec|Suite|Test|\.test)\.scala$"
        ),
        "script": re.compile(r"^(?!(.*/)?(src|app)/)(.*/)?project/|(^|/)project\.scala$"),
        "example": re.compile(r"/examples/[^/]+$"),
        "generated": re.compile(r"(^|/)src_managed/"),
    },
)
