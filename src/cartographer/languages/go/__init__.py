"""Go."""

import re
from pathlib import Path

from cartographer.languages.language import Language

_FILLER = r"[\s;]+|//.*|/\*(?s:.*?)\*/"
_IMPORT = rf'import\s*\((?:{_FILLER}|"[^"\n]*"|[^)])*+\)|import\b.*'

LANGUAGE = Language(
    package=__name__,
    prelude=Path(__file__).with_name("prelude.go"),
    # Only the file's head counts, since tests often hold whole programs in strings.
    import_statement=re.compile(rf"\A(?:{_FILLER})*+package\s+\w+(?:{_FILLER}|{_IMPORT})*+"),
    roles={
        "test": re.compile(r"_test\.go$|(^|/)testdata/"),
        "generated": re.compile(r"\.pb(\.\w+)?\.go$|(^|/)zz_generated[^/]*\.go$"),
        "script": re.compile(r"(^|/)(magefile\.go$|magefiles/|hack/|cmd/gen(erate)?[-_/])"),
    },
)
