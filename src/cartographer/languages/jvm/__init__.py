"""Java and Kotlin, which share packages and so link to each other."""

import re
from pathlib import Path

from cartographer.languages.jvm.java_definitions import JavaLowering
from cartographer.languages.jvm.kotlin_definitions import KotlinLowering
from cartographer.languages.jvm.layout import TEST_PATH, survey
from cartographer.languages.language import Language
from cartographer.languages.syntax import parse
from cartographer.records.facts import Facts


def lower(suffix: str, text: str) -> Facts:
    if suffix == ".kt":
        return KotlinLowering().run(parse(KotlinLowering.grammar, text.encode()))
    return JavaLowering().run(parse(JavaLowering.grammar, text.encode()))


LANGUAGE = Language(
    lower=lower,
    survey=survey,
    prelude=Path(__file__).with_name("prelude.java"),
    import_statement=re.compile(
        r"^(?:package|import) +(?:static +)?[\w.`]+\*?(?: +as +\w+)?(?: *;| *$)", re.MULTILINE
    ),
    roles={
        "test": TEST_PATH,
        "script": re.compile(r"(^|/)(buildSrc|build-logic|\.mvn|src/jmh)/"),
        "generated": re.compile(r"(^|/)generated-(test-)?sources/"),
    },
)
