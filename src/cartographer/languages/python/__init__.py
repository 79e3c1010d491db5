"""Python, with notebooks."""

import re
from collections.abc import Sequence
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.records.facts import Facts
from cartographer.records.files import Tree
from cartographer.records.layout import Layout


def lower(suffix: str, text: str) -> Facts:
    from cartographer.languages.python.grammar import lower_module
    from cartographer.languages.python.notebooks import keep_within
    from cartographer.manifests.notebooks import code_of

    facts = lower_module(code_of(text) if suffix == ".ipynb" else text)
    if suffix == ".ipynb":
        keep_within(facts, text)
    return facts


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    from cartographer.languages.python import layout

    return layout.survey(tree, paths)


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
    import_keyword="import",
    roles={
        "test": re.compile(r"(^|/)(test_[^/]*|[^/]*_tests?|tests|conftest)\.py$"),
        "script": re.compile(r"(^|/)(noxfile|fabfile|hatch_build|versioneer|runtests)\.py$"),
        "generated": re.compile(r"_pb2(_grpc)?\.py$"),
    },
    package_marker="__init__.py",
)
