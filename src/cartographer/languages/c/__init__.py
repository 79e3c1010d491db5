"""C and C++."""

import re
from pathlib import Path

from cartographer.languages.language import Language

LANGUAGE = Language(
    package=__name__,
    prelude=Path(__file__).with_name("prelude.hpp"),
    import_statement=re.compile(r'\n[ \t]*#[ \t]*include[ \t]*["<][^">\n]+[">]'),
    roles={
        "test": re.compile(
            r"[_-]tests?/|(^|/)tests?(\d*|[_-][^/]*)\.[ch]\w*$"
            r"|((?<!la|at|as|or|on)tests?\d*|[a-z]Tests?|[_-](bench|fuzzer))\.[ch]\w*$"
        ),
        "generated": re.compile(
            r"\.(pb|tab|yy)\.[ch]\w*$|(^|/)(moc|qrc)_[^/]*\.cpp$"
            # The shell that Flutter makes around a Dart program.
            r"|(^|/)(windows|linux)/(runner/|flutter/|my_application\.)"
        ),
    },
    compiles_separately=True,
)
