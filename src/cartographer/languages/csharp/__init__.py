"""C#."""

import re
from collections.abc import Sequence
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.records.facts import Facts
from cartographer.records.files import Tree
from cartographer.records.layout import Layout

TEST_PATH = re.compile(r"(^|/)[^/]*(\.Tests?|[a-z]Tests|\.Specs)(\.\w+)*/|[a-z]Tests\.cs$")


def lower(suffix: str, text: str) -> Facts:
    from cartographer.languages.csharp import grammar

    return grammar.lower(text)


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    from cartographer.languages.csharp import layout

    return layout.survey(tree, paths)


LANGUAGE = Language(
    lower=lower,
    survey=survey,
    prelude=Path(__file__).with_name("prelude.cs"),
    import_statement=re.compile(r"\nusing +(?:static +|\w+ *= *)?[\w.]+;"),
    roles={
        "test": TEST_PATH,
        "generated": re.compile(
            r"\.([Dd]esigner|g|g\.i|[Gg]enerated)\.cs$|(^|/)obj/(Debug|Release)/"
            r"|(^|/)Migrations/(\d{14}_\w+|\w+ModelSnapshot)\.cs$"
        ),
    },
)
