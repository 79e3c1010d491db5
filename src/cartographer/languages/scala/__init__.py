"""Scala 2 and 3."""

import re
from pathlib import Path

from cartographer.languages.language import Language

LANGUAGE = Language(
    package=__name__,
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
