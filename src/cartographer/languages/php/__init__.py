"""PHP, with Composer's manifest and the routes of Laravel, Symfony and Slim."""

import re
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.languages.php.definitions import PhpLowering
from cartographer.languages.php.layout import PhpLayout
from cartographer.languages.syntax import parse
from cartographer.records.facts import Facts


def lower(suffix: str, text: str) -> Facts:
    return PhpLowering().run(parse(PhpLowering.grammar, text.encode()))


LANGUAGE = Language(
    lower=lower,
    survey=PhpLayout,
    prelude=Path(__file__).with_name("prelude.php"),
    import_statement=re.compile(
        r"<\?php|^(?:namespace|use) [\w\\\s,{}]+;|^(?:require|include)(?:_once)?\b[^;\n]+;",
        re.MULTILINE,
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
