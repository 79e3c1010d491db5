"""C#."""

import re
from collections.abc import Sequence
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.records.facts import Facts
from cartographer.records.files import Tree
from cartographer.records.layout import Layout

TEST_PATH = re.compile(r"(^|/)[^/]*(\.Tests?|[a-z]Tests|\.Specs)(\.\w+)*/|[a-z]Tests\.cs$")
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*[a-z]+\b.*", re.MULTILINE)
_LATER_BRANCHES = re.compile(r"^[ \t]*#el(?:se|if)\b(?s:.*?)^[ \t]*#endif", re.MULTILINE)


def lower(suffix: str, text: str) -> Facts:
    """Read every branch of `#if` where they make sense together, and else only the first."""
    from cartographer.languages.csharp.definitions import CSharpLowering
    from cartographer.languages.syntax import parse

    root = parse(CSharpLowering.grammar, _DIRECTIVE.sub("", text).encode())
    if root.has_error and "#el" in text:
        text = _LATER_BRANCHES.sub(lambda branch: "\n" * branch[0].count("\n"), text)
        root = parse(CSharpLowering.grammar, _DIRECTIVE.sub("", text).encode())
    return CSharpLowering().run(root)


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
