"""Rust."""

import re
from collections.abc import Sequence
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.records.facts import Facts
from cartographer.records.files import Tree
from cartographer.records.layout import Layout


def lower(suffix: str, text: str) -> Facts:
    from cartographer.languages.rust.grammar import RUST
    from cartographer.languages.rust.repairs import repaired
    from cartographer.languages.rust.walker import RustWalker
    from cartographer.languages.syntax import parse

    root = parse(RUST.name, text.encode())
    if root.has_error:
        root = parse(RUST.name, repaired(text).encode())
    return RustWalker(RUST).run(root)


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    from cartographer.languages.rust.layout import RustLayout

    return RustLayout(tree, paths)


LANGUAGE = Language(
    lower=lower,
    survey=survey,
    prelude=Path(__file__).with_name("prelude.rs"),
    import_statement=re.compile(r"\n(?:pub(?:\(\w+\))? )?(?:use [\w\s:{},*#]+|mod \w+);"),
    roles={
        "test": re.compile(r"(^|/)(\w+_)?tests\.rs$|(^|/)(benches|fuzz_targets)/"),
        "script": re.compile(r"^(?!(.*/)?src/)(.*/)?build\.rs$|(^|/)xtask[^/]*/"),
    },
)
