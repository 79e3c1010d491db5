"""Java and Kotlin, which share packages and so link to each other."""

import re
from collections.abc import Sequence
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.records.facts import Facts
from cartographer.records.files import Tree
from cartographer.records.layout import Layout

# Under `src/main`, a class such as `SpeedTest` is part of the product.
TEST_PATH = re.compile(
    r"(^|/)src/(test\w*|it|\w+Test)/|^(?!(.*/)?src/main/).*[a-z](Tests?|IT)\.(java|kt)$"
)


def lower(suffix: str, text: str) -> Facts:
    if suffix == ".kt":
        from cartographer.languages.jvm import kotlin

        return kotlin.lower(text)

    from cartographer.languages.jvm import java

    return java.lower(text)


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    from cartographer.languages.jvm import layout

    return layout.survey(tree, paths)


LANGUAGE = Language(
    lower=lower,
    survey=survey,
    prelude=Path(__file__).with_name("prelude.java"),
    import_statement=re.compile(
        r"\n(?:package|import) +(?:static +)?[\w.`]+\*?(?: +as +\w+)?(?: *;| *$)", re.MULTILINE
    ),
    import_keyword="import",
    roles={
        "test": TEST_PATH,
        "script": re.compile(
            r"(^|/)(buildSrc|build-logic|\.mvn|src/jmh)/|[a-z]Benchmark\.(java|kt)$"
        ),
        "generated": re.compile(r"(^|/)generated-(test-)?sources/"),
    },
)
