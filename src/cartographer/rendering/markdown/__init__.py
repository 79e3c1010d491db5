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
    summary = structure.summarize(data)
    document = Document(Sections(data, markdown_links(options), options.nested).parts())
    whole = f"{structure.comment(summary)}{document.text(len(document))}\n"
    if options.budget is None or estimate_tokens(whole) <= options.budget:
        return whole
    return _shortened(data, options.nested, options.budget)


def _shortened(data: MapData, nested: bool, budget: int) -> str:
    """The most useful parts that fit. Links and the summary's names are the first things to go."""
    opening = structure.comment(structure.condense(structure.summarize(data)))
    closing = Wording(data.language).say("This map was shortened to fit.")
    document = Document(Sections(data, Links(""), nested).parts())

    def text(kept: int) -> str:
        ending = f"\n\n{closing}" if kept < len(document) else ""
        return f"{opening}{document.text(kept)}{ending}\n"

    def cost(kept: int) -> int:
        return estimate_tokens(text(kept))

    kept = bisect_right(range(1, len(document) + 1), budget, key=cost)
    if not kept:
        raise UsageError(f"a budget of {budget} tokens is too small: the least map takes {cost(1)}")
    return text(kept)
