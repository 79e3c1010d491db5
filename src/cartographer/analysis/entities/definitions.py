"""What a project's own docs say that its words mean."""

import posixpath
import re
from collections.abc import Sequence

from inflection import singularize

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.documents import PROSE_SUFFIXES, read_document
from cartographer.analysis.excerpts import first_sentence
from cartographer.analysis.markup import blocks_of
from cartographer.analysis.names import name_words, word_set

_GLOSSARY = re.compile(r"glossary|terminology|\bterms\b|definitions|concepts|vocabulary", re.I)
_GUIDE = re.compile(r"readme|usage|architecture|overview|domain|context|data.?model|intro", re.I)
_FILLERS = word_set(
    "a an class definition entity for holds is model of represents schema table the this type"
)
_NO_DEFINITION = re.compile(r"^(?:See\b|TODO\b|@|==|typed:|rubocop)|https?://")
_MOST_DOCUMENTS = 6
_LONGEST_DOCUMENT = 30_000
_TERM = r"`?(?P<term>[A-Za-z]+(?: [A-Za-z]+){0,2}?)`?"
_SENTENCE = re.compile(rf"(?:An?|The|Each) {_TERM} (?:is (?:an?|the|one)|represents) ")
_GLOSSARY_ENTRY = re.compile(rf"{_TERM}(?::| [-\u2013\u2014]) (?P<meaning>\S.*)")


def is_definition(comment: str, name: str) -> bool:
    """False for a comment that only repeats the name, points elsewhere or is a generated list."""
    said = set(name_words(comment)) - set(name_words(name)) - _FILLERS
    return bool(said) and " " in comment and not _NO_DEFINITION.search(comment)


def definitions_in_docs(codebase: Codebase, names: Sequence[str]) -> dict[str, str]:
    """By name: a sentence such as "A tag is a label", or an entry of a glossary."""
    by_term = {_key(name): name for name in names}
    found: dict[str, str] = {}
    for path in _documents(codebase):
        text = read_document(codebase.tree, path)[:_LONGEST_DOCUMENT]
        heading = ""
        for block in blocks_of(text, posixpath.splitext(path)[1], with_lists=True):
            if block.level:
                heading = block.text
                continue
            is_glossary = _GLOSSARY.search(f"{posixpath.basename(path)} {heading}")
            entry = _GLOSSARY_ENTRY.match(block.text) if is_glossary else None
            match = entry or _SENTENCE.match(block.text)
            if match and (name := by_term.get(_key(match["term"]))):
                found.setdefault(name, first_sentence(entry["meaning"] if entry else block.text))
            elif is_glossary and (name := by_term.get(_key(heading))):
                found.setdefault(name, first_sentence(block.text))
    return found


def _key(term: str) -> str:
    return singularize("".join(name_words(term)))


def _documents(codebase: Codebase) -> list[str]:
    """Glossaries first, and then the guides nearest to the root."""
    ranked = [
        (not _GLOSSARY.search(name), path.count("/"), path)
        for path in codebase.tree.paths
        if path.endswith(PROSE_SUFFIXES)
        if _GLOSSARY.search(name := posixpath.basename(path)) or _GUIDE.search(name)
        if "readme" not in name.lower() or "/" not in path
    ]
    return [path for *_, path in sorted(ranked)[:_MOST_DOCUMENTS]]
