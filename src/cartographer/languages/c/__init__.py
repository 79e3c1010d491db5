"""C and C++."""

import re
from collections.abc import Sequence
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.records.facts import Facts
from cartographer.records.files import Tree
from cartographer.records.layout import Layout

# What C cannot say, in code that has lost its comments and strings.
_CPP_ONLY = re.compile(
    r"::\w|\n[ \t]*(?:template\s*<|(?:inline )?namespace[\s\w]*\{|class [\w\s]+[:{;]|using \w"
    r"|(?:public|private|protected):|virtual |explicit |constexpr |struct \w+\s*:\s*[A-Za-z])"
    r"|\)\s*const\s*[{;]|\bconst \w+ ?& ?\w+[,)]"
)


def lower(suffix: str, text: str) -> Facts:
    from cartographer.languages.c.files import lower_file
    from cartographer.languages.c.grammar import CPP, C
    from cartographer.languages.c.preprocessor import preprocess
    from cartographer.languages.c.walker import CWalker

    source = preprocess(text)
    is_cpp = _CPP_ONLY.search(source.code) if suffix == ".h" else suffix != ".c"
    return lower_file(CWalker(CPP if is_cpp else C, source, is_header=suffix.startswith(".h")))


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    from cartographer.languages.c.layout import CLayout

    return CLayout(tree, paths)


LANGUAGE = Language(
    lower=lower,
    survey=survey,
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
)
