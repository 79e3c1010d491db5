"""PHP, with Composer's manifest."""

import re
from pathlib import Path

from cartographer.languages.language import Language

LANGUAGE = Language(
    package=__name__,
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
