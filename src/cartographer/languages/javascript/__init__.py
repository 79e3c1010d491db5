"""JavaScript and TypeScript, with JSX and the components of Vue, Svelte and Astro."""

import re
from collections.abc import Sequence
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.records.facts import Facts
from cartographer.records.files import Tree
from cartographer.records.layout import Layout

COMPONENT_SUFFIXES = (".vue", ".svelte", ".astro")
_CLAUSE = r"[\w\s$*,]{0,200}(?:\{[^{}]*\}\s*)?"
_LOADED = r"""\(\s*["'][^"'\n]*["']\s*\)"""


def lower(suffix: str, text: str) -> Facts:
    from cartographer.languages.javascript.components import lower_component
    from cartographer.languages.javascript.scripts import lower_script

    return (lower_component if suffix in COMPONENT_SUFFIXES else lower_script)(suffix, text)


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    from cartographer.languages.javascript import layout

    return layout.survey(tree, paths)


LANGUAGE = Language(
    lower=lower,
    survey=survey,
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
