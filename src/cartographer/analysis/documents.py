"""What a repository's README and guides say, leaving out any map written into them."""

import html
import posixpath
import re
from collections.abc import Iterator, Sequence

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.excerpts import first_sentence
from cartographer.records.files import Tree
from cartographer.redaction import redact

PROSE_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".txt")

# Fewer words than these make a caption or a label, not a description.
_SHORTEST_DESCRIPTION = 4
# A README says what the project is near its top, or not at all.
_OPENING_BLOCKS = 25
_OPENING_CHARACTERS = 20_000

_MAP_REGION = re.compile(r"<!-- cartographer:start -->.*?(?:<!-- cartographer:end -->|\Z)", re.S)
_NOT_PROSE = re.compile(r"<!--.*?(?:-->|\Z)|^(```|~~~).*?(?:^\1|\Z)", re.S | re.M)
_HEADING = re.compile(
    r"^(?:#{1,6}|=+) +(.+)|^(?:[=*#~-]{3,}\n)? *(\S.*)\n[=*#~^-]{3,} *$"
    r"|<h\d[^<>]*>((?s:.{0,500}?))</h\d>",
    re.M,
)
_INTRODUCTION = re.compile(r"\b(?:about|description|introduction|overview|what|why)\b", re.I)
_HOUSEKEEPING = re.compile(
    r"^#+ \W*(?:donat|sponsor|install|licen[cs]e\b|contribut|table of|getting|usage|requirem)", re.I
)
# A sentence that points elsewhere, instructs, speaks of the text itself, leads a list or asks.
_ASIDE = re.compile(
    r"^(?:See|Click here|Please|Note|Before|If|To|In this|Make sure)\b|[:?]$"
    r"|^This (?:README|document|file)\b|\b(?:moved to|no longer maintained)\b"
)
# Lists, tables, indented code, directives, admonitions and link definitions.
_STRUCTURE = re.compile(r"\A(?: {4}|\t|\s*(?:[-*+] |\d+\. |\||\.\. |:\w|> ?\[!|\[[^]]+\]: ))")
_IMAGE = re.compile(r"!\[[^][]*\](?:\([^()]*\)|\[[^][]*\])?|\|[\w -]+\|_?")
_LINK = re.compile(
    r"\[([^][]*)\](?:\([^()]*\)|\[[^][]*\])|(?<!\w)\[([^][]*)\](?!\w)"
    r"|`([^`<]+)(?:<[^<>]*>)?`__?|<a\b[^<>]*>([^<]*)</a>"
)
_DECORATION = re.compile(r"</?[A-Za-z][^<>]*>|\*+|^\s*> ?|(?<![\w`])_+|_+(?![\w`])", re.M)


def read_document(tree: Tree, path: str) -> str:
    return _MAP_REGION.sub("", tree.read(path))


def read_readme(codebase: Codebase, folder: str) -> str:
    prefix = posixpath.join(folder, "readme").lower()
    wanted = [prefix + suffix for suffix in (*PROSE_SUFFIXES, "")]
    paths = [path for path in codebase.shared(_readmes) if path.lower() in wanted]
    texts = (read_document(codebase.tree, path) for path in paths)
    return next(filter(str.strip, texts), "")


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


def title_of(document: str) -> str:
    """The heading that opens a document, without any tagline after it."""
    for block in _blocks(document):
        is_section = _HOUSEKEEPING.search(block) or _INTRODUCTION.match(block.lstrip("# "))
        if block.startswith("# ") and not is_section:
            title = re.split(r"[:(]| [-\u2013\u2014|] ", _plain(redact(block[2:])))[0]
            return title.removeprefix("Welcome to ").strip(" !`#")
        if block.startswith("#") or _is_description(block):
            break
    return ""


def description_of(document: str) -> str:
    """The first real sentence of a document, passing over titles, badges and rows of links."""
    headings: list[str] = []
    for block in _blocks(document):
        if block.startswith("#"):
            headings.append(block)
        elif _is_description(block) and _is_introduction(headings):
            return plain_sentence(block)
    return ""


def plain_sentence(markup: str) -> str:
    """The first sentence of a text, without its markup. Manifests copy theirs from READMEs."""
    return first_sentence(_plain(redact(markup)).lstrip("# "))


def _is_introduction(headings: Sequence[str]) -> bool:
    """Whether the text after these headings can be expected to say what the project is."""
    if not headings or _INTRODUCTION.search(headings[-1]):
        return True
    # The title may be followed by a second heading that is a tagline.
    return len(headings) <= 2 and not any(map(_HOUSEKEEPING.search, headings))


def _blocks(document: str) -> Iterator[str]:
    """The opening paragraphs and headings, with every heading written as Markdown writes it."""

    def as_markdown(heading: re.Match[str]) -> str:
        marks = "##" if heading[0].startswith(("##", "== ")) else "#"
        return f"\n\n{marks} {' '.join(''.join(heading.groups('')).split())}\n\n"

    text = _HEADING.sub(as_markdown, _NOT_PROSE.sub("", document[:_OPENING_CHARACTERS]))
    blocks = [block for block in re.split(r"\n(?:[ \t]*\n)+", text.strip("\n")) if block]
    for block in blocks[:_OPENING_BLOCKS]:
        if not _STRUCTURE.match(block) and _plain(block.lstrip("#")):
            yield block


def _is_description(paragraph: str) -> bool:
    outside_links = _plain(_LINK.sub("", _IMAGE.sub("", paragraph)))
    # Chinese and Japanese put no spaces between words, so two of their characters count as one.
    words = re.findall(r"[\u3040-\u9fff]{2}|[^\W\d_]{2,}", outside_links)
    return len(words) >= _SHORTEST_DESCRIPTION and not _ASIDE.search(plain_sentence(paragraph))


def _plain(markup: str) -> str:
    text = _LINK.sub(lambda link: "".join(link.groups("")), _IMAGE.sub("", markup))
    return " ".join(html.unescape(_DECORATION.sub("", text)).replace("``", "`").split())
