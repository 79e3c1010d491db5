"""Dart."""

import re
from pathlib import Path

from cartographer.languages.language import Language

# What a part imports when it names its library, and not its library's file.
OWN_LIBRARY = "<library>"

LANGUAGE = Language(
    package=__name__,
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
