"""Ruby, with gemspecs and Gemfiles."""

import re
from pathlib import Path

from cartographer.languages.language import Language

LANGUAGE = Language(
    package=__name__,
    prelude=Path(__file__).with_name("prelude.rbs"),
    import_statement=re.compile(r"""\nrequire(?:_relative)?[ (]+['"][^'"\n]+['"]\)?"""),
    roles={
        "test": re.compile(r"_(spec|test)\.rb$|(^|/)features/(step_definitions|support)/"),
        "generated": re.compile(r"(^|/)db/\w*schema\.rb$|_pb\.rb$"),
        "example": re.compile(r"(^|/)generators/(.*/)?templates/"),
        "script": re.compile(r"\.rake$|(^|/)(db/(\w*migrate/|seeds)|extconf\.rb$)"),
    },
)
