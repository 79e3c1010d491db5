"""Rust."""

import re
from pathlib import Path

from cartographer.languages.language import Language

LANGUAGE = Language(
    package=__name__,
    prelude=Path(__file__).with_name("prelude.rs"),
    import_statement=re.compile(r"\n(?:pub(?:\(\w+\))? )?(?:use [\w\s:{},*#]+|mod \w+);"),
    roles={
        "test": re.compile(r"(^|/)(\w+_)?tests\.rs$|(^|/)(benches|fuzz_targets)/"),
        "script": re.compile(r"^(?!(.*/)?src/)(.*/)?build\.rs$|(^|/)xtask[^/]*/"),
    },
)
