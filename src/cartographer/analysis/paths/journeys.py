"""How much a newcomer needs the path from each origin. The weights are the table `journeys`."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import chain

from cartographer.analysis.centrality import Ranking
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.edges import LIKELY
from cartographer.analysis.paths.origins import Origin
from cartographer.analysis.paths.outlook import Outlooks
from cartographer.analysis.paths.titles import names_procedure, resources
from cartographer.analysis.paths.topics import Topics
from cartographer.analysis.paths.wordlists import has_word, home_of, own_name, subject_words
from cartographer.analysis.scoring import Features, log_share

# With this many routes a project is a server, and its programs only set it up.
_MANY_ROUTES = 10
# These bound the search for what an origin runs.
_DEEPEST = 5
_MOST_REACHED = 300
# Few projects have a gateway, so at the usual scale the fit's penalty would flatten its weight.
_RARE = 3
_EDITING_METHODS = ("PUT", "PATCH", "DELETE")


def describe_origins(
    codebase: Codebase, ranking: Ranking, outlooks: Outlooks, origins: Sequence[Origin]
) -> Mapping[Origin, Features]:
    topics = Topics(codebase)
    reached = [_reach(codebase, outlooks, origin.symbol.id) for origin in origins]
    most_reached = max(map(len, reached), default=0)
    routes = [own for origin, own in zip(origins, reached, strict=True) if origin.kind == "route"]
    is_server = min(1, len(routes) / _MANY_ROUTES)
    # A tool may have a server on the side, as a bundler has for development.
    is_tool = any(origin.is_main_program for origin in origins) and not topics.is_about_serving
    is_framework = 0 if is_tool else 1 - is_server
    # Code that many routes run, such as a check of the session, is shared out among them.
    sharers = Counter(chain.from_iterable(routes))
    amounts = [sum(ranking.symbols.get(k, 0) / (sharers[k] or 1) for k in own) for own in reached]
    return {
        origin: {
            **_naming(origin, topics),
            "functions": log_share(len(own), most_reached),
            "own_centrality": place,
            "work": log_share(outlooks.of(origin.symbol.id).work, 2000),
            "has_clients": bool(origin.clients),
            "route": origin.kind == "route",
            "gateway": (origin.kind == "gateway") * is_framework * _RARE,
            "inside": origin.kind == "inside",
            "starts_server": is_server * (origin.kind in ("program", "application")),
            "top_level": origin.symbol.kind == "module",
        }
        for origin, own, place in zip(origins, reached, _places(amounts), strict=True)
    }


def _naming(origin: Origin, topics: Topics) -> Features:
    address = resources(origin.name) if origin.kind != "program" else []
    name = own_name(origin.symbol)
    own = " ".join([name, *address[-1:]])
    subject = subject_words(" ".join([name, *address, home_of(origin.symbol)]))
    entity = topics.entity(subject_words(own) or subject) ** 2
    searches = has_word(own, "journeys.searching")
    reads = searches or origin.method == "GET" or has_word(own, "journeys.reading")
    is_named_to_create = has_word(own, "journeys.creating")
    is_named_to_edit = has_word(own, "journeys.editing") or has_word(own, "journeys.removing")
    posts, names_one = origin.method == "POST", origin.name.rstrip("/").endswith("}")
    is_sent_to_edit = origin.method in _EDITING_METHODS or (posts and names_one and entity > 0)
    edits = not is_named_to_create and (is_named_to_edit or is_sent_to_edit)
    is_sent_to_create = posts and not names_procedure(origin.name)
    creates = not reads and not edits and (is_named_to_create or is_sent_to_create)
    return {
        "home": origin.name == "/",
        "described": topics.described(subject),
        "housekeeping": topics.is_housekeeping(subject),
        "entity": entity,
        "creates_entity": entity * creates,
        "edits": edits,
        "works": has_word(own, "journeys.working"),
        "searches": searches,
        "long_name": log_share(len(subject_words(own)), 4),
        "long_address": log_share(len(address), 4),
    }


def _reach(codebase: Codebase, outlooks: Outlooks, start: str) -> Collection[str]:
    """The functions that a start is likely to run."""
    distances, queue = {start: 0}, [start]
    for caller in queue:
        if distances[caller] == _DEEPEST or len(queue) > _MOST_REACHED:
            break
        for callee, weight in codebase.call_weights.get(caller, {}).items():
            is_run = weight >= LIKELY and (caller, callee) not in outlooks.deferred
            if is_run and callee not in distances:
                distances[callee] = distances[caller] + 1
                queue.append(callee)
    return queue


def _places(amounts: Sequence[float]) -> list[float]:
    """From 1 for the largest down to 0, by place alone, so that all projects compare."""
    ascending, count = sorted(amounts), len(amounts)
    return [1 - log_share(count - bisect_right(ascending, each), count) for each in amounts]
