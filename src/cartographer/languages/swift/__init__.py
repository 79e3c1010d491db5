"""Swift."""

import re
from collections.abc import Sequence
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.records.facts import Facts
from cartographer.records.files import Tree
from cartographer.records.layout import Layout

PUBLIC_DECLARATION = re.compile(
    r"^(?:@\w+ +|final +)*(?:public|open) (?!import|extension)", re.MULTILINE
)


def lower(suffix: str, text: str) -> Facts:
    from cartographer.languages.swift import grammar

    return grammar.lower(text)


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    from cartographer.languages.swift import layout

    return layout.survey(tree, paths)


LANGUAGE = Language(
    lower=lower,
    survey=survey,
    prelude=Path(__file__).with_name("prelude.swift"),
    roles={
        "test": re.compile(r"(^|/)[^/]*Tests/|\wTests\.swift$"),
        "script": re.compile(
            r"^(?!(.*/)?(Sources|Models?)/)(.*/)?(Package(@swift-[\d.]+)?|Dangerfile)\.swift$"
            r"|(^|/)fastlane/"
        ),
        "generated": re.compile(
            # The second is the shell that Flutter makes around a Dart program.
            r"[.+](pb|grpc|[Gg]enerated|graphql)\.swift$|(^|/)(ios|macos)/(Runner|Flutter)/"
        ),
        "vendored": re.compile(r"(^|/)(Pods|Carthage|\.build)/"),
        "example": re.compile(r"\.(playground|docc)/"),
    },
)
