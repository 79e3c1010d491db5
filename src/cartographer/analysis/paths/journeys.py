"""How much a newcomer needs the path from each origin. The weights are the table `journeys`."""

from collections.abc import Mapping, Sequence

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.documents import read_readme
from cartographer.analysis.entities import Entities
from cartographer.analysis.names import name_words, short_name
from cartographer.analysis.paths.hops import Hops
from cartographer.analysis.paths.origins import Origin
from cartographer.analysis.paths.titles import resources
from cartographer.analysis.paths.wordlists import has_word, home_of, theme
from cartographer.analysis.scoring import Features, lexicon, log_share

# The README says what a product is for within this many words.
_OPENING_WORDS = 400
# With this many routes a project is a server, and its programs only set it up.
_MANY_ROUTES = 10


def describe_origins(
    codebase: Codebase, hops: Hops, origins: Sequence[Origin]
) -> Mapping[Origin, Features]:
    is_server = min(1, sum(origin.kind == "route" for origin in origins) / _MANY_ROUTES)
    opening = theme(" ".join(name_words(read_readme(codebase, codebase.focus))[:_OPENING_WORDS]))
    weights = reversed([*codebase.shared(Entities).weights.items()])
    entities = {theme(codebase.graph.entities[index].name): weight for index, weight in weights}
    files = {origin: _files_nearby(codebase, origin.symbol.id) for origin in origins}
    most_files = max(files.values(), default=0)
    most_clients = max((len(origin.clients) for origin in origins), default=0)
    described = {}
    for origin in origins:
        symbol, kind, subject = origin.symbol, origin.kind, _subject(origin)
        said, outlook = f"{origin.address} {short_name(symbol)}", hops.outlooks.of(symbol.id)
        described[origin] = {
            **hops.traits(symbol),
            "message": kind == "message",
            "inside": kind == "inside",
            "other_program": kind == "program" and origin.place != 0,
            "beside_routes": 0 if kind in ("route", "message") else is_server,
            "starts_server": is_server * (kind in ("program", "application")),
            "early_entry": 0 if origin.place is None else 1 / (1 + origin.place),
            "gateway": kind == "gateway",
            "home": origin.name == "/",
            "changes": origin.method in ("PUT", "PATCH"),
            "clients": log_share(len(origin.clients), most_clients),
            "files_nearby": log_share(files[origin], most_files),
            "leads_to_write": outlook.writes,
            "is_about_entity": entities.get(subject, 0) ** 2,
            "in_readme": bool(subject) and subject <= opening,
            "long_name": log_share(len(subject), 4),
            "creates": has_word(said, "journeys.creating"),
            "works": has_word(said, "journeys.working"),
            "searches": has_word(said, "journeys.searching"),
            "removes": has_word(said, "journeys.removing"),
            "housekeeping": has_word(f"{said} {home_of(symbol)}", "journeys.housekeeping"),
            "helper": has_word(symbol.file, "steps.helpers"),
        }
    return described


def _files_nearby(codebase: Codebase, symbol: str) -> int:
    """How many files lie within two calls."""
    callees = codebase.call_weights.get(symbol, ())
    near = {symbol, *callees}.union(*(codebase.call_weights.get(each, ()) for each in callees))
    return len({codebase.symbols[each].file for each in near})


def _subject(origin: Origin) -> frozenset[str]:
    """What it is about: the words of its name and of the end of its address, less the usual."""
    last = resources(origin.name)[-1:] if origin.kind in ("route", "command") else []
    words = theme(" ".join([short_name(origin.symbol), *last]))
    return words - lexicon("journeys.plain_verbs") - lexicon("journeys.technical")
