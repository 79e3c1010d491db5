"""How much a newcomer needs the path from each origin. The weights are the table `journeys`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import sqrt

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.documents import read_readme
from cartographer.analysis.entities import Entities
from cartographer.analysis.entries.mentions import Mentions
from cartographer.analysis.names import name_words, short_name
from cartographer.analysis.paths.commands import TypedCommands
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
    context = _Context(codebase, origins)
    amounts = {origin: context.amounts(origin, hops) for origin in origins}
    largest = {
        name: max(own[name] for own in amounts.values())
        for name in next(iter(amounts.values()), ())
    }
    return {
        origin: {
            **hops.traits(origin.symbol),
            **context.of_kind(origin),
            **context.of_words(origin),
            **{name: log_share(amount, largest[name]) for name, amount in own.items()},
        }
        for origin, own in amounts.items()
    }


class _Context:
    def __init__(self, codebase: Codebase, origins: Sequence[Origin]) -> None:
        self._codebase = codebase
        routes = [origin for origin in origins if origin.kind == "route"]
        self._is_server = min(1, len(routes) / _MANY_ROUTES)
        self._resources = Counter(part for each in routes for part in resources(each.name))
        readme = name_words(read_readme(codebase, codebase.focus))
        self._readme = Counter(word.removesuffix("s") for word in readme)
        self._opening = theme(" ".join(readme[:_OPENING_WORDS]))
        tests = (file.path for file in codebase.graph.files if file.role == "test")
        self._tests = Counter(word for path in tests for word in theme(path))
        weights = codebase.shared(Entities).weights
        self._entities = {
            theme(codebase.graph.entities[index].name): weights[index]
            for index in reversed([*weights])
        }

    def amounts(self, origin: Origin, hops: Hops) -> dict[str, float]:
        """Counts that mean something only beside those of the other origins."""
        codebase, key = self._codebase, origin.symbol.id
        near = {key, *codebase.call_weights.get(key, ())}
        near.update(*(codebase.call_weights.get(each, ()) for each in list(near)))
        accesses = codebase.shared(Entities).accesses_by
        written = {a.entity for each in near for a in accesses.get(each, ()) if a.kind == "write"}
        counts = [self._readme[word] for word in _subject(origin)]
        return {
            "share_of_work": hops.outlooks.of(key).work,
            "lines_nearby": sum(codebase.own_lines[each] for each in near),
            "files_nearby": len({codebase.symbols[each].file for each in near}),
            "entities_written": len(written),
            "clients": len(origin.clients),
            "routes_of_resource": sum(self._resources[r] for r in resources(origin.name)[-1:]),
            "tests": min((self._tests[word] for word in _subject(origin)), default=0),
            "in_readme": min(counts, default=0),
        }

    def of_kind(self, origin: Origin) -> Features:
        kind, codebase = origin.kind, self._codebase
        is_request = kind in ("route", "message")
        typed = codebase.shared(TypedCommands).share
        mentions = codebase.shared(Mentions).weight
        return {
            kind: 1,
            "early_entry": 0 if origin.place is None else 1 / (1 + origin.place),
            "main_program": kind == "program" and origin.place == 0 and not self._is_server,
            "beside_routes": 0 if is_request else self._is_server,
            "typed_in_docs": typed(origin.name.rpartition(" ")[2]) if kind == "command" else 0,
            "shown_in_docs": sqrt(mentions(short_name(origin.symbol))) if kind == "api" else 0,
            "has_client": bool(origin.clients),
            "other_program": kind == "program" and origin.place != 0,
            "home": origin.name == "/",
            "shows_one": origin.method == "GET" and origin.name.rstrip("/").endswith("}"),
            "post": origin.method == "POST",
            "changes": origin.method in ("PUT", "PATCH"),
            "deep_address": log_share(len(resources(origin.name)), 4) if kind == "route" else 0,
        }

    def of_words(self, origin: Origin) -> Features:
        symbol, subject = origin.symbol, _subject(origin)
        said = f"{origin.address} {short_name(symbol)}"
        everything = theme(f"{said} {home_of(symbol)}")
        named = [weight for words, weight in self._entities.items() if words <= everything]
        return {
            "names_entity": max(named, default=0),
            "is_about_entity": self._entities.get(subject, 0),
            "in_opening": bool(subject) and subject <= self._opening,
            "long_name": log_share(len(subject), 4),
            "creates": has_word(said, "journeys.creating"),
            "works": has_word(said, "journeys.working"),
            "browses": has_word(short_name(symbol), "journeys.browsing"),
            "searches": has_word(said, "journeys.searching"),
            "removes": has_word(said, "journeys.removing"),
            "housekeeping": has_word(f"{said} {home_of(symbol)}", "journeys.housekeeping"),
            "chore": has_word(f"{said} {home_of(symbol)}", "journeys.chores"),
        }


def _subject(origin: Origin) -> frozenset[str]:
    """What it is about: the words of its name and of the end of its address, less the usual."""
    last = resources(origin.name)[-1:] if origin.kind in ("route", "command") else []
    words = theme(" ".join([short_name(origin.symbol), *last]))
    return words - lexicon("journeys.plain_verbs") - lexicon("journeys.technical")
