"""Swift."""

import re
from pathlib import Path

from cartographer.languages.language import Language

PUBLIC_DECLARATION = re.compile(
    r"^(?:@\w+ +|final +)*(?:public|open) (?!import|extension)", re.MULTILINE
)

LANGUAGE = Language(
    package=__name__,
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
