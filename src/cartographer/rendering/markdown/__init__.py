"""The map as Markdown, whole or within a budget of tokens."""

from bisect import bisect_right

from cartographer.errors import UsageError
from cartographer.records.map import MapData
from cartographer.rendering import structure
from cartographer.rendering.links import Links, markdown_links
from cartographer.rendering.markdown.document import Document
from cartographer.rendering.markdown.sections import Sections
from cartographer.rendering.options import Options
from cartographer.wording import Wording
from cartographer.wording.tokens import estimate_tokens


def render(data: MapData, options: Options) -> str:
    words, links = Wording(data.language), markdown_links(options)
    document = Document(Sections(data, links, options.nested).parts())
    advice = words.say("This map gets rewritten. Notes below its `cartographer:end` line are kept.")
    # The author of a surrounding document already writes outside the markers.
    notices = [links.notice(words), "" if options.nested else advice]
    text = document.text(len(document))
    whole = _marked(structure.summarize_text(data, text), text, *notices)
    if options.budget is None or estimate_tokens(whole) <= options.budget:
        return whole
    return _shortened(data, options, options.budget)


def _shortened(data: MapData, options: Options, budget: int) -> str:
    """The most useful parts that fit. Links and the summary's names are the first things to go."""
    words = Wording(data.language)
    document = Document(Sections(data, Links(""), options.nested).parts())

    def text(kept: int) -> str:
        notice = words.say("This map was shortened to fit.") if kept < len(document) else ""
        shown = document.text(kept)
        return _marked(structure.condense(data, shown), shown, notice)

    def cost(kept: int) -> int:
        return estimate_tokens(text(kept))

    kept = bisect_right(range(1, len(document) + 1), budget, key=cost)
    if not kept:
        raise UsageError(f"a budget of {budget} tokens is too small: the least map takes {cost(1)}")
    return text(kept)


def _marked(summary: list[str], *blocks: str) -> str:
    """The map between the markers that tell the next run what it may replace."""
    text = "\n\n".join(filter(None, [*blocks, structure.END]))
    return f"{structure.START}\n{structure.comment(summary)}{text}\n"
