"""Python, with notebooks."""

import re
from pathlib import Path

from cartographer.languages.language import Language

LANGUAGE = Language(
    package=__name__,
    prelude=Path(__file__).with_name("prelude.pyi"),
    import_statement=re.compile(
        # Each branch starts with its keyword, which makes the search three times as fast.
        r"from(?<!\Sfrom) +[\w.]+ +import *(?:\([^()]*\)|(?:\\\n|[^\n])+)"
        r"|import(?<!\Simport) +[\w.]+(?: +as +\w+)?(?: *, *[\w.]+(?: +as +\w+)?)*(?= *(?:#|$))",
        re.MULTILINE,
    ),
    import_keyword="import",
    roles={
        "test": re.compile(r"(^|/)(test_[^/]*|[^/]*_tests?|tests|conftest)\.py$"),
        "script": re.compile(r"(^|/)(noxfile|fabfile|hatch_build|versioneer|runtests)\.py$"),
        "generated": re.compile(r"_pb2(_grpc)?\.py$"),
    },
    package_marker="__init__.py",
)
