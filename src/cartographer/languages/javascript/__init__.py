"""JavaScript and TypeScript, with JSX and the components of Vue, Svelte and Astro."""

import re
from pathlib import Path

from cartographer.languages.language import Language

COMPONENT_SUFFIXES = (".vue", ".svelte", ".astro")
_CLAUSE = r"[\w\s$*,]{0,200}(?:\{[^{}]*\}\s*)?"
_LOADED = r"""\(\s*["'][^"'\n]*["']\s*\)"""

LANGUAGE = Language(
    package=__name__,
    prelude=Path(__file__).with_name("prelude.ts"),
    import_statement=re.compile(
        rf"""\n[ \t]*(?:import|export)\b(?:{_CLAUSE}from)?\s*["'].*?["'];?"""
        rf"|require(?<![\w.$]require)(?<!// require){_LOADED}"
        rf"|import(?<![\w.$]import)(?<!// import){_LOADED}"
    ),
    roles={
        "test": re.compile(
            r"[.-](test|spec)(-d)?\.\w+$|\.(e2e|cy)\.\w+$|(^|/)(tests?|setupTests)\.\w+$"
        ),
        "example": re.compile(r"\.stor(y|ies)\.\w+$"),
        # Declaration files restate code from elsewhere, and most are a compiler's output.
        "generated": re.compile(
            r"([.-]min|\.bundle)\.[cm]?js$|(\.gen|[.-]generated)\.\w+$"
            r"|_pb\.[jt]s$|\.d\.[cm]?ts$"
        ),
    },
)
