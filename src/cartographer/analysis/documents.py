"""What a repository's README and guides say, leaving out any map written into them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.excerpts import first_sentence
from cartographer.analysis.markup import Block, blocks_of
from cartographer.records.files import Tree
from cartographer.redaction import redact

PROSE_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".txt")

# Fewer words than these make a caption or a label, not a description.
_SHORTEST_DESCRIPTION = 4
# A README says what the project is near its top, or not at all.
_OPENING_BLOCKS = 25
_OPENING_CHARACTERS = 20_000

_MAP_REGION = re.compile(r"<!-- cartographer:start -->.*?(?:<!-- cartographer:end -->|\Z)", re.S)
_INTRODUCTION = re.compile(r"\b(?:about|description|introduction|overview|what|why)\b", re.I)
_HOUSEKEEPING = re.compile(
    r"\W*(?:donat|sponsor|install|licen[cs]e\b|contribut|table of|getting|usage|requirem"
    r"|news\b|updates\b|quick ?start\b|features\b|readme\b)",
    re.I,
)
# A sentence that points elsewhere, instructs, speaks of the text itself, leads a list or asks.
_ASIDE = re.compile(
    r"^\W*(?:See|Click (?:here|on|the)|Please|Note|Before|If|To|In this|Make sure|Join"
    r"|Check out|Visit|Thanks?|For (?:more|the|a))\b|[:?]$|^This (?:README|document|file)\b"
    r"|\b(?:moved to|no longer maintained)\b"
)
# An advert, or news that opens with a label or a date.
_NOTICE = re.compile(
    r"\b(?:sponsor(?:s|ed|ship)?|we(?:'re| are) hiring|donat(?:e|ion))\b"
    r"|^\W*(?:update|news?|note|notice|warning|important|attention|announcement|deprecated)"
    r"\W*(?:[:!]|(?:\w+\W+){0,2}20\d\d\b)|^\W*(?:[a-z]{3,9}\.? )?(?:\d\d?\W+){0,2}20\d\d\b",
    re.I,
)
# "Online Boutique is a ...": one word of any case, or up to three that have capitals.
_DEFINITION = re.compile(
    r"(?!(?i:this|that|it|there|here|the|an?|our|my|below|what)\b)"
    r"`?([A-Z][\w.+-]*(?: [A-Z][\w.+-]*){1,2}|[\w.+-]+)`? is (?:an?|the) "
)


class Introduction(NamedTuple):
    """What a README calls its project, and the sentence that says what it is."""

    name: str = ""
    description: str = ""
    opening: str = ""  # Its first paragraphs.


def read_document(tree: Tree, path: str) -> str:
    return _MAP_REGION.sub("", tree.read(path))


def read_readme(codebase: Codebase, folder: str) -> str:
    return find_readme(codebase, folder)[1]


def find_readme(codebase: Codebase, folder: str) -> tuple[str, str]:
    """The path and the text of a folder's README."""
    prefix = posixpath.join(folder, "readme").lower()
    wanted = [prefix + suffix for suffix in (*PROSE_SUFFIXES, "")]
    paths = [path for path in codebase.shared(_readmes) if path.lower() in wanted]
    found = ((path, read_document(codebase.tree, path)) for path in paths)
    return next(((path, text) for path, text in found if text.strip()), ("", ""))


def _readmes(codebase: Codebase) -> list[str]:
    return [path for path in codebase.tree.paths if "readme" in path.lower()]


def words_typed_after(program: str, document: str) -> list[str]:
    """The first argument of each use of a program that opens a line, a prompt or a code span."""
    # The pattern leads with the name itself, since a search for plain text is many times faster.
    uses = re.finditer(rf"{re.escape(program)} ([\w-]+)", document)
    return [use[1] for use in uses if _opens_a_command(document, use.start())]


def _opens_a_command(text: str, offset: int) -> bool:
    before = text[text.rfind("\n", 0, offset) + 1 : offset].strip()
    return not before or before.endswith(("$", "`", ">"))


def read_introduction(codebase: Codebase, folder: str) -> Introduction:
    """The README's title and first real sentence, passing over badges, adverts and notices."""
    path, document = find_readme(codebase, folder)
    suffix = posixpath.splitext(path)[1].lower()
    title, blocks = _from_title(blocks_of(document[:_OPENING_CHARACTERS], suffix)[:_OPENING_BLOCKS])
    # A quote is often a motto, so it gives way to a definition.
    candidates = list(_descriptions(blocks, title))
    if any(_defined_by(block.text) and not block.is_quoted for block in candidates):
        candidates = [block for block in candidates if not block.is_quoted]
    sentence = _sentence(candidates[0]) if candidates else ""
    if not sentence and _count_words(title) >= _SHORTEST_DESCRIPTION:
        sentence = title
    # A tagline may follow the name.
    name = re.split(r"[:(]| [-\u2013\u2014|] ", title)[0].removeprefix("Welcome to ")
    opening = " ".join(block.text for block in blocks)
    return Introduction(name.strip(" !`#") or _defined_by(sentence), sentence, opening)


def plain_sentence(markdown: str) -> str:
    """The first sentence of a text, without its markup. Manifests copy theirs from READMEs."""
    return next((first_sentence(block.text) for block in blocks_of(markdown)), "")


def _from_title(blocks: Sequence[Block]) -> tuple[str, Sequence[Block]]:
    """The title and the blocks from there on, or else no title and all the blocks."""
    position = next((at for at, block in enumerate(blocks) if block.level), None)
    if position is None or blocks[position].level > 1:
        return "", blocks
    title, above = blocks[position].text, blocks[:position]
    if _HOUSEKEEPING.match(title) or _INTRODUCTION.match(title):
        return "", blocks
    # Beneath a description, a heading opens a section, unless the text goes on to define it.
    is_described = any(_is_description(block) and not block.is_quoted for block in above)
    if is_described and not any(_defines(block.text, title) for block in blocks[position:]):
        return "", blocks
    return redact(title), blocks[position:]


def _descriptions(blocks: Sequence[Block], title: str) -> Iterator[Block]:
    headings: list[str] = []
    for block in blocks:
        if block.level:
            headings.append(block.text)
        elif _is_description(block) and (_is_introduction(headings) or _defines(block.text, title)):
            yield block


def _is_introduction(headings: Sequence[str]) -> bool:
    """Whether the text after these headings can be expected to say what the project is."""
    if not headings or _INTRODUCTION.search(headings[-1]):
        return True
    # The title may be followed by a second heading that is a tagline.
    return len(headings) <= 2 and not any(map(_HOUSEKEEPING.match, headings))


def _is_description(paragraph: Block) -> bool:
    sentence = _sentence(paragraph)
    is_long_enough = _count_words(paragraph.unlinked) >= _SHORTEST_DESCRIPTION
    return is_long_enough and not _ASIDE.search(sentence) and not _NOTICE.search(sentence)


def _sentence(paragraph: Block) -> str:
    """The first sentence. A definition stands alone even if it leads into a list or an example."""
    sentence = first_sentence(paragraph.text)
    return re.sub(r"(?:,? (?:that|which))?:$", ".", sentence) if _defined_by(sentence) else sentence


def _defined_by(sentence: str) -> str:
    definition = _DEFINITION.match(sentence)
    return definition[1] if definition else ""


def _defines(sentence: str, title: str) -> bool:
    subject = _defined_by(sentence)
    return bool(subject) and subject.lower() in title.lower()


def _count_words(text: str) -> int:
    # Chinese and Japanese put no spaces between words, so two of their characters count as one.
    return len(re.findall(r"[\u3040-\u9fff]{2}|[^\W\d_]{2,}", text))
