"""PHP, with Composer's manifest."""

import re
from collections.abc import Sequence
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.records.facts import Facts
from cartographer.records.files import Tree
from cartographer.records.layout import Layout


def lower(suffix: str, text: str) -> Facts:
    from cartographer.languages.php import grammar

    return grammar.lower(text)


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    from cartographer.languages.php.layout import PhpLayout

    return PhpLayout(tree, paths)


LANGUAGE = Language(
    lower=lower,
    survey=survey,
    prelude=Path(__file__).with_name("prelude.php"),
    import_statement=re.compile(
        r"<\?php|\n(?:namespace|use) [\w\\\s,{}]+;|\n(?:require|include)(?:_once)?\b[^;\n]+;"
    ),
    roles={
        "test": re.compile(r"(^|/)Tests/|[a-z0-9](Test|Cest)\.php$"),
        "generated": re.compile(r"(^|/)(_ide_helper\w*\.php$|(bootstrap|var)/cache/)"),
        "script": re.compile(
            r"(^|/)(\.php[-_]cs[\w.-]*|rector\.php|database/(migrations|seeders|seeds|factories)/.*"
            r"|migrations/Version\d+\.php)$"
        ),
    },
)
