"""Java and Kotlin, which share packages and so link to each other."""

import re
from pathlib import Path

from cartographer.languages.language import Language

# Under `src/main`, a class such as `SpeedTest` is part of the product.
TEST_PATH = re.compile(
    r"(^|/)src/(test\w*|it|\w+Test)/|^(?!(.*/)?src/main/).*[a-z](Tests?|IT)\.(java|kt)$"
)

LANGUAGE = Language(
    package=__name__,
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
