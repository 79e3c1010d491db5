"""The map as one page that opens from disk and makes no request."""

import re
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from cartographer.records.map import MapData
from cartographer.rendering import structure
from cartographer.rendering.calltree import guides
from cartographer.rendering.entities import entity_views
from cartographer.rendering.html.areas import area_views
from cartographer.rendering.html.highlight import highlight
from cartographer.rendering.html.pictures import Pictures
from cartographer.rendering.html.search import search_index
from cartographer.rendering.links import page_links
from cartographer.rendering.options import Options
from cartographer.rendering.phrases import Phrases, language_name
from cartographer.rendering.picture.plan import step_ranges
from cartographer.rendering.prose import base_name, spans, symbol_name
from cartographer.rendering.running import RunningPhrases
from cartographer.rendering.sequence import Sequences
from cartographer.rendering.system import System, key_of, title_of
from cartographer.rendering.tables import table_of, tables

_PACKAGE = Path(__file__).parents[2]
# A wheel has the templates inside the package, and a checkout has them at its top.
_TEMPLATES = [_PACKAGE / "templates", _PACKAGE.parents[1] / "templates"]
_STYLES = [
    *("base.css", "overview.css", "picture.css", "sections.css", "reference.css"),
    *("walk.css", "sequence.css", "search.css"),
]
# They share one scope, and the last starts the page.
_SCRIPTS = [
    *("dom.js", "walk.js", "pictures.js", "reference.js"),
    *("catalogue.js", "matching.js", "search.js", "navigation.js"),
]
_SEPARATORS = re.compile(r"(?<=/)(?=.)|(?=\.\w{5})(?<=\w)|(?<=[a-z]{3}_)(?=\w{8})")
_SEPARATORS_AND_HUMPS = re.compile(rf"{_SEPARATORS.pattern}|(?<=[a-z])(?=[A-Z])")
_INDEX = '<script type="text/plain" id="index">'
_MOST_BYTES = 1_990_000
_LEAST_INDEX_BYTES = 400_000  # However long the tables are, search stays useful.


def render(data: MapData, options: Options) -> str:
    phrases, links, system = Phrases(data), page_links(options), System(data)
    style, script = _assets(_STYLES), _assets(_SCRIPTS)
    every_table = tables(data, phrases)
    page = _environment().get_template("page.html")
    text = page.render(
        data=data,
        phrases=phrases,
        running=RunningPhrases(phrases.words),
        say=phrases.words.say,
        count=phrases.words.count,
        url=links.url,
        link_notice=links.notice(phrases.words),
        area_of={listing.file: listing.area for listing in data.files},
        areas=area_views(data),
        entities=entity_views(data),
        system=system,
        sequences=Sequences(data, system, phrases),
        pictures=Pictures(data, system, phrases),
        tables=every_table,
        structure=Markup(structure.comment(structure.summarize(data))),
        style=style,
        script=script,
        policy=_policy(style, script),
    )
    # The index gets the room that the rest of the page leaves.
    room = max(_MOST_BYTES - len(text.encode()), _LEAST_INDEX_BYTES)
    return text.replace(_INDEX, _INDEX + search_index(data, every_table, links, room))


def compile_templates() -> None:
    """Do ahead of time the part of the work that needs no map."""
    for name in _environment().list_templates(extensions=["html"]):
        _environment().get_template(name)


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
        prose=_prose,
        breakable=_breakable,
        code=_code,
        anchor=quote,
        search_key=_search_key,
        base_name=base_name,
    )
    environment.globals.update(
        guides=guides,
        highlight=highlight,
        key_of=key_of,
        language_name=language_name,
        step_ranges=step_ranges,
        symbol_name=symbol_name,
        table_of=table_of,
        title_of=title_of,
    )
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
    return Markup(
        "".join(_code(part) if is_code else escape(part) for part, is_code in spans(text))
    )


def _code(name: str) -> Markup:
    return Markup(f"<code>{_breakable(name)}</code>")


def _search_key(parts: Iterable[object]) -> str:
    return ":".join(quote(str(part)) for part in parts)


def _breakable(name: str, *, humps: bool = False) -> Markup:
    """A path or name that may wrap at a separator, and in a tight spot between its words."""
    places = _SEPARATORS_AND_HUMPS if humps else _SEPARATORS
    # None of these places can lie inside an escape such as `&amp;`.
    return Markup(places.sub("<wbr>", escape(name)))
