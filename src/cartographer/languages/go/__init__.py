"""Go."""

import re
from collections.abc import Sequence
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.records.facts import Facts
from cartographer.records.files import Tree
from cartographer.records.layout import Layout

_FILLER = r"[\s;]+|//.*|/\*(?s:.*?)\*/"
_IMPORT = rf'import\s*\((?:{_FILLER}|"[^"\n]*"|[^)])*+\)|import\b.*'


def lower(suffix: str, text: str) -> Facts:
    from cartographer.languages.go.grammar import GO
    from cartographer.languages.go.repairs import repaired
    from cartographer.languages.go.walker import GoWalker
    from cartographer.languages.syntax import parse

    # The grammar wants the last declaration to end in a line break, which Go itself does not.
    root = parse(GO.name, f"{text}\n".encode())
    if root.has_error:
        root = parse(GO.name, repaired(f"{text}\n").encode())
    return GoWalker(GO).run(root)


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    from cartographer.languages.go.layout import GoLayout

    return GoLayout(tree, paths)


LANGUAGE = Language(
    lower=lower,
    survey=survey,
    prelude=Path(__file__).with_name("prelude.go"),
    # Only the file's head counts, since tests often hold whole programs in strings.
    import_statement=re.compile(rf"\A(?:{_FILLER})*+package\s+\w+(?:{_FILLER}|{_IMPORT})*+"),
    roles={
        "test": re.compile(r"_test\.go$|(^|/)testdata/"),
        "generated": re.compile(r"\.pb(\.\w+)?\.go$|(^|/)zz_generated[^/]*\.go$"),
        "script": re.compile(r"(^|/)(magefile\.go$|magefiles/|hack/|cmd/gen(erate)?[-_/])"),
    },
)
