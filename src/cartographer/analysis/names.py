"""Identifiers and paths, read as words."""

import re
import shlex
from functools import lru_cache

from cartographer.records.graph import Symbol

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_ENDING = re.compile(r"(?:ion|ing|ed|er|or|at|e|y|i|(?<![su])s)$")
_LONGEST_ENDING = len("ion")
_SHORTEST_STEM = 3
_KIN = {
    "cpp": "c",
    "kotlin": "java",
    **dict.fromkeys(("typescript", "vue", "svelte", "astro"), "javascript"),
}


@lru_cache(maxsize=1 << 14)
def name_words(name: str) -> tuple[str, ...]:
    """The lower-case words of an identifier or a path, however they are joined."""
    return tuple(map(str.lower, _WORD.findall(name)))


@lru_cache(maxsize=1 << 14)
def word_set(text: str) -> frozenset[str]:
    return frozenset(name_words(text))


@lru_cache(maxsize=1 << 14)
def word_stem(word: str) -> str:
    """The same for `parse`, `parser`, `parsing` and `parses`. It need not be a word."""
    while ending := _ENDING.search(word, max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)):
        word = word[: ending.start()]
    is_doubled = len(word) > _SHORTEST_STEM and word[-1] == word[-2]
    return word[:-1] if is_doubled else word


def likeness(one: str, other: str) -> float:
    """The share of their words that two names or paths have in common."""
    first, second = word_set(one), word_set(other)
    return len(first & second) / (len(first | second) or 1)


def short_name(symbol: Symbol) -> str:
    """The name by which other code mentions a symbol."""
    if symbol.kind == "module":
        return stem(symbol.file)
    return symbol.name.rpartition(".")[2]


def shown_name(symbol: Symbol) -> str:
    """The name by which a reader knows a symbol."""
    return symbol.file if symbol.kind == "module" else symbol.name


def is_widget(path: str) -> bool:
    """Whether a file lies where front ends keep their buttons, menus and dialogs."""
    return "components/ui/" in path


def stem(path: str) -> str:
    return path.rpartition("/")[2].rsplit(".", 1)[0]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def in_folder(folder: str, command: str) -> str:
    """A command that runs in a folder, for a reader who stands at the root."""
    return f"cd {shlex.quote(operand(folder))} && {command}" if folder else command


def operand(path: str) -> str:
    """A path as no program can mistake it for an option."""
    return f"./{path}" if path.startswith("-") else path


def family_of(language: str) -> str:
    """One name for the languages that call one another and are built together."""
    return _KIN.get(language, language)
