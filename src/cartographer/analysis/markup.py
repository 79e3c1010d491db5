"""A document's headings and paragraphs as plain text, from Markdown, HTML or reStructuredText."""

import re
from collections.abc import Iterator, Set
from functools import cache
from html.parser import HTMLParser
from typing import TYPE_CHECKING, NamedTuple

from markdown_it import MarkdownIt

if TYPE_CHECKING:
    from docutils.nodes import Element

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BREAKS = frozenset({"p", "div", "br", "hr", "center", "blockquote", *_HEADINGS})
_NOT_PROSE = frozenset({"ul", "ol", "dl", "table", "pre", "details", "script", "style"})
# AsciiDoc's paragraphs read as Markdown once its titles and attributes are out of the way.
_ASCIIDOC_TITLE = re.compile(r"^=+(?= )", re.MULTILINE)
_ASCIIDOC_ATTRIBUTE = re.compile(r"^(?::[\w!-]+:|\w+::?\S*\[|//).*", re.MULTILINE)


class Block(NamedTuple):
    """A heading or a paragraph outside any list or table. Backticks mark its code."""

    text: str
    unlinked: str  # The text without its links.
    level: int = 0  # Of a heading. A paragraph has none.
    is_quoted: bool = False


def blocks_of(document: str, suffix: str = ".md", *, with_lists: bool = False) -> list[Block]:
    if suffix == ".rst":
        return _restructured_blocks(document)
    if suffix == ".adoc":
        document = _ASCIIDOC_ATTRIBUTE.sub("", document)
        document = _ASCIIDOC_TITLE.sub(lambda marks: "#" * len(marks[0]), document)
    reader = _HtmlReader(_NOT_PROSE - {"ul", "ol", "li"} if with_lists else _NOT_PROSE)
    # HTMLParser raises an error for an unknown `<![...]>`, which browsers pass over.
    reader.feed(_markdown().render(document).replace("<![", "<!") + "<p>")
    return reader.blocks


@cache
def _markdown() -> MarkdownIt:
    # Without the newline rule, spaces at the end of a line do not cut a sentence in two.
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("newline")


class _HtmlReader(HTMLParser):
    def __init__(self, skipped: Set[str]) -> None:
        super().__init__()
        self._skipped = skipped
        self.blocks: list[Block] = []
        self._open: dict[str, int] = {}  # How many of each tag are open.
        self._pieces: list[tuple[str, bool]] = []  # Each text, and whether it is in a link.
        self._in_alert = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._boundary(tag)
        self._open[tag] = self._open.get(tag, 0) + 1

    def handle_endtag(self, tag: str) -> None:
        self._boundary(tag)
        if (count := self._open.pop(tag, 0)) > 1:
            self._open[tag] = count - 1

    def handle_data(self, data: str) -> None:
        # GitHub's alerts are quotes that open with a mark such as `[!NOTE]`.
        self._in_alert = "blockquote" in self._open and (self._in_alert or data.startswith("[!"))
        if self._skipped.isdisjoint(self._open) and not self._in_alert:
            self._pieces.append((data, "a" in self._open))

    def _boundary(self, tag: str) -> None:
        if tag == "code":
            self.handle_data("`")
        elif tag in _BREAKS:
            text = _squeezed("".join(piece for piece, _ in self._pieces))
            unlinked = "".join(piece for piece, is_link in self._pieces if not is_link)
            level = next((_HEADINGS[each] for each in self._open if each in _HEADINGS), 0)
            if text:
                self.blocks.append(Block(text, unlinked, level, "blockquote" in self._open))
            self._pieces = []


def _restructured_blocks(document: str) -> list[Block]:
    from docutils.frontend import get_default_settings
    from docutils.parsers.rst import Parser
    from docutils.utils import new_document

    settings = get_default_settings(Parser)
    # Directives may not read files or addresses, and Sphinx's own are passed over in silence.
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = 5
    settings.syntax_highlight = "none"
    tree = new_document("README", settings)
    try:
        Parser().parse(document, tree)
    except RecursionError:
        return []
    return [block for block in _section_blocks(tree, 0) if block.text]


def _section_blocks(section: "Element", level: int) -> Iterator[Block]:
    from docutils import nodes

    for node in section.children:
        if isinstance(node, nodes.section):
            yield from _section_blocks(node, level + 1)
        elif isinstance(node, (nodes.title, nodes.paragraph)):
            text = unlinked = ""
            for part in node.children:
                piece = f"`{part.astext()}`" if isinstance(part, nodes.literal) else part.astext()
                # Substitutions stand for badges and logos.
                if not part.next_node(nodes.substitution_reference, include_self=True):
                    text += piece
                    unlinked += "" if isinstance(part, nodes.reference) else piece
            yield Block(_squeezed(text), unlinked, level if isinstance(node, nodes.title) else 0)


def _squeezed(text: str) -> str:
    return " ".join(text.split())
