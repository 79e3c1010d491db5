"""What a user does to set a handler going. The weights are the table `actions`."""

from collections.abc import Iterator, Mapping
from itertools import islice

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.names import short_name
from cartographer.analysis.paths.deferred import deferred_calls
from cartographer.analysis.paths.origins import Origin
from cartographer.analysis.paths.wordlists import (
    has_word,
    is_view_file,
    strays,
    subject_words,
    theme,
)
from cartographer.analysis.scoring import Features, lexicon, log_share
from cartographer.records.graph import Call, Symbol

Lead = tuple[Call, ...]
"""A chain of calls that ends at a handler."""

_LONGEST_LEAD = 4
_MOST_LEADS = 200
# A function with more links than this is a wrapper that sends other code's requests.
_FEW_LINKS = 5


def candidate_leads(codebase: Codebase, origin: Origin) -> Mapping[Lead, Features]:
    """Where any of them starts in a component or a template, only those that do."""
    chains = islice(_leads(codebase, origin), _MOST_LEADS)
    leads = [each for each in chains if _is_telling(codebase, origin, each)]
    seen = [lead for lead in leads if is_view_file(codebase.symbols[lead[0].caller].file)]
    return {lead: _features(codebase, origin, lead) for lead in seen or leads}


def _leads(codebase: Codebase, origin: Origin) -> Iterator[Lead]:
    """The shortest chain from each function that reaches the handler through a link."""
    calls = codebase.calls_to.get(origin.symbol.id, ())
    leads: list[Lead] = [(call,) for call in calls if call.label and call.caller in origin.clients]
    # Clients may use another protocol, whose handler only passes the request on to its namesake.
    for call in () if leads or not origin.address else calls:
        if short_name(codebase.symbols[call.caller]) == short_name(origin.symbol):
            leads += [(link, call) for link in codebase.calls_to.get(call.caller, ()) if link.label]
    seen = {origin.symbol.id}
    for lead in leads:
        start = codebase.symbols[lead[0].caller]
        is_own = codebase.files[start.file].role in ("source", "generated") and not start.test
        if start.id in seen or not is_own or lead[0].guard == "failure":
            continue
        seen.add(start.id)
        yield lead
        if len(lead) < _LONGEST_LEAD:
            # Whoever requests the page that offers an address has not asked for that address.
            is_offered = (lead[-1].caller, lead[-1].callee) in codebase.shared(deferred_calls)
            calls = codebase.calls_to.get(start.id, ())
            leads += [(call, *lead) for call in calls if not (is_offered and call.label)]


def _is_telling(codebase: Codebase, origin: Origin, lead: Lead) -> bool:
    """A page's link, or a chain through a shared wrapper, counts only if it names the route."""
    start, *_ = chain = [codebase.symbols[call.caller] for call in lead]
    if origin.address == "GET /":  # Nobody needs a link to get there.
        return False
    if _subject(origin) & subject_words(" ".join(map(_place, chain))):
        return True
    is_navigation = origin.method == "GET" and start.kind == "module" and is_view_file(start.file)
    links = sum(bool(call.label) for call in codebase.calls_from[lead[-1].caller])
    return not is_navigation and (len(lead) == 1 or links <= _FEW_LINKS)


def _features(codebase: Codebase, origin: Origin, lead: Lead) -> Features:
    start = codebase.symbols[lead[0].caller]
    subject, words = _subject(origin), theme(_place(start))
    names = " ".join(short_name(codebase.symbols[call.caller]) for call in lead)
    is_editor = has_word(_place(start), "actions.editors")
    return {
        "same_words": len(words & subject) / len(words) if words else 0,
        "editor": -is_editor if origin.method == "GET" else is_editor,
        "removes": has_word(names, "journeys.removing") and origin.method != "DELETE",
        "housekeeping": strays(start.file, subject),
        "page": has_word(start.file, "journeys.page_folders"),
        "callers": log_share(len(codebase.calls_to.get(start.id, ())), 10),
        "conditional": sum(call.guard == "branch" for call in lead) / 2,
        "indirect": any(call.rule in ("callback", "override") for call in lead),
        "links": sum(bool(call.label) for call in lead) - 1,
        "calls": len(lead) / _LONGEST_LEAD,
    }


def _subject(origin: Origin) -> frozenset[str]:
    return theme(f"{origin.symbol.name} {origin.name}") - lexicon("journeys.technical")


def _place(symbol: Symbol) -> str:
    return " ".join([*symbol.file.split("/")[-2:], symbol.name])
