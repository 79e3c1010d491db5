"""Rust."""

import re
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.languages.rust.expressions import RustLowering
from cartographer.languages.rust.layout import RustLayout
from cartographer.languages.syntax import parse
from cartographer.records.facts import Facts


def lower(suffix: str, text: str) -> Facts:
    return RustLowering().run(parse(RustLowering.grammar, text.encode()))


LANGUAGE = Language(
    lower=lower,
    survey=RustLayout,
    prelude=Path(__file__).with_name("prelude.rs"),
    import_statement=re.compile(
        r"^(?:pub(?:\(\w+\))? )?(?:use [\w\s:{},*#]+|mod \w+);", re.MULTILINE
    ),
    roles={
        "test": re.compile(r"(^|/)(\w+_)?tests\.rs$|(^|/)(benches|fuzz_targets)/"),
        "script": re.compile(r"^(?!(.*/)?src/)(.*/)?build\.rs$|(^|/)xtask[^/]*/"),
    },
)
