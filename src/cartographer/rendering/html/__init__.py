"""The map as one page that opens from disk and makes no request."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from cartographer.records.map import MapData
from cartographer.rendering import structure
from cartographer.rendering.calltree import guides
from cartographer.rendering.html.areas import area_views
from cartographer.rendering.html.highlight import highlight
from cartographer.rendering.html.search import search_index
from cartographer.rendering.links import page_links
from cartographer.rendering.options import Options
from cartographer.rendering.phrases import Phrases
from cartographer.rendering.picture.draw import draw
from cartographer.rendering.prose import base_name, spans, symbol_name

_PACKAGE = Path(__file__).parents[2]
# A wheel has the templates inside the package, and a checkout has them at its top.
_TEMPLATES = [_PACKAGE / "templates", _PACKAGE.parents[1] / "templates"]
_STYLES = ["base.css", "overview.css", "sections.css", "walk.css", "search.css"]
_SCRIPTS = ["navigation.js", "search.js"]
# A picture that is merely scaled down to a phone cannot be read, so it is laid out twice.
_PICTURES = {"wide": (700, 4), "narrow": (350, 2)}


def render(data: MapData, options: Options) -> str:
    phrases, links = Phrases(data), page_links(options)
    style, script = _assets(_STYLES), _assets(_SCRIPTS)
    page = _environment().get_template("page.html")
    return page.render(
        data=data,
        phrases=phrases,
        say=phrases.words.say,
        count=phrases.words.count,
        url=links.url,
        link_notice=links.notice(phrases.words),
        area_of={listing.file: listing.area for listing in data.files},
        areas=area_views(data),
        pictures={
            name: draw(data, phrases, *size) for name, size in _PICTURES.items() if data.areas
        },
        structure=Markup(structure.comment(structure.summarize(data))),
        index=search_index(data, links),
        style=style,
        script=script,
        policy=_policy(style, script),
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        optimized=False,  # Folding constants takes longer than it saves.
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        prose=_prose, breakable=_breakable, anchor=quote, base_name=base_name
    )
    environment.globals.update(guides=guides, highlight=highlight, symbol_name=symbol_name)
    return environment


def _assets(names: list[str]) -> Markup:
    folder = next(folder for folder in _TEMPLATES if folder.is_dir())
    return Markup("\n".join((folder / name).read_text(encoding="utf-8") for name in names))


def _policy(style: str, script: str) -> str:
    """Allows the page's own style and script, and nothing else."""
    style_hash, script_hash = (
        b64encode(sha256(t.encode()).digest()).decode() for t in (style, script)
    )
    return (
        f"default-src 'none'; style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )


def _prose(text: str) -> Markup:
    return Markup().join(
        Markup("<code>{}</code>").format(_breakable(part)) if is_code else part
        for part, is_code in spans(text)
    )


def _breakable(name: str) -> Markup:
    """A path or dotted name that may wrap at a separator."""
    return Markup(re.sub(r"(?<=/)(?=.)|(?<=\w)(?=\.\w{5})", "<wbr>", escape(name)))
