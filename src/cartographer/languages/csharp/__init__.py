"""C#."""

import re
from pathlib import Path

from cartographer.languages.language import Language

TEST_PATH = re.compile(r"(^|/)[^/]*(\.Tests?|[a-z]Tests|\.Specs)(\.\w+)*/|[a-z]Tests\.cs$")

LANGUAGE = Language(
    package=__name__,
    prelude=Path(__file__).with_name("prelude.cs"),
    import_statement=re.compile(r"\nusing +(?:static +|\w+ *= *)?[\w.]+;"),
    roles={
        "test": TEST_PATH,
        "generated": re.compile(
            r"\.([Dd]esigner|g|g\.i|[Gg]enerated)\.cs$|(^|/)obj/(Debug|Release)/"
            r"|(^|/)Migrations/(\d{14}_\w+|\w+ModelSnapshot)\.cs$"
        ),
    },
    # Entity Framework keeps a copy of the whole model beside each migration.
    repeats=re.compile(r"(^|/)\d{14}_\w+\.Designer\.cs$"),
)
