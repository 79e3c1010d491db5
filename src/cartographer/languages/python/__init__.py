"""Python, with notebooks."""

import re
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.languages.python.layout import survey
from cartographer.languages.python.notebooks import code_of, keep_within
from cartographer.languages.python.statements import PythonLowering
from cartographer.languages.syntax import parse
from cartographer.records.facts import Facts


def lower(suffix: str, text: str) -> Facts:
    code = code_of(text) if suffix == ".ipynb" else text
    facts = PythonLowering().run(parse(PythonLowering.grammar, code.encode()))
    if suffix == ".ipynb":
        keep_within(facts, text)
    return facts


LANGUAGE = Language(
    lower=lower,
    survey=survey,
    prelude=Path(__file__).with_name("prelude.pyi"),
    import_statement=re.compile(
        # Each branch starts with its keyword, which makes the search three times as fast.
        r"from(?<!\Sfrom) +[\w.]+ +import *(?:\([^()]*\)|(?:\\\n|[^\n])+)"
        r"|import(?<!\Simport) +[\w.]+(?: +as +\w+)?(?: *, *[\w.]+(?: +as +\w+)?)*(?= *(?:#|$))",
        re.MULTILINE,
    ),
    roles={
        "test": re.compile(r"(^|/)(test_[^/]*|[^/]*_tests?|tests|conftest)\.py$"),
        "script": re.compile(r"(^|/)(noxfile|fabfile|hatch_build|versioneer|runtests)\.py$"),
        "generated": re.compile(r"_pb2(_grpc)?\.py$"),
    },
    package_marker="__init__.py",
)
