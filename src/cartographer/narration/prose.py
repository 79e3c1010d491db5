"""The shape of a model's passage, and what it must satisfy to be shown."""

from typing import Annotated

from msgspec import Meta, Struct

from cartographer.agent import Agent
from cartographer.analysis.codebase import Codebase
from cartographer.records.map import Passage, Place
from cartographer.toolbox import Evidence, quoted, sanitised

# In characters. A longer passage would crowd out the map's own facts.
LONGEST_PASSAGE = 800
# Models often overshoot a length, so a passage may be this much longer than was asked.
_TOLERANCE = 1.5
_FEWEST_CHARACTERS = 10
# Feedback costs tokens too, so it lists only this many faults.
_MOST_FAULTS = 5


class Prose(Struct, frozen=True):
    # These bounds guide a server that enforces schemas. Decoding ignores them, so that one bad
    # passage does not lose the others in its reply.
    text: Annotated[str, Meta(extra_json_schema={"maxLength": LONGEST_PASSAGE})]
    citations: Annotated[list[Place], Meta(extra_json_schema={"minItems": 1, "maxItems": 3})]


def checked(agent: Agent, evidence: Evidence, prose: Prose, longest: int) -> Prose | str:
    """The passage as it may be shown, or else what is wrong with it."""
    text = sanitised(prose.text)
    places = [place for place in map(evidence.confirm, prose.citations) if place]
    agent.record("citations", cited=len(prose.citations), valid=len(places))
    faults = evidence.faults(text, prose.citations)
    if not _FEWEST_CHARACTERS <= len(text) <= longest * _TOLERANCE:
        faults.insert(0, f"it must be whole sentences, of at most {longest} characters in all")
    return "; ".join(faults[:_MOST_FAULTS]) or Prose(text, list(dict.fromkeys(places)))


def passage_of(codebase: Codebase, about: str, prose: Prose, model: str) -> Passage:
    """Meaning cannot be checked, so a passage carries the cited lines for its reader to judge."""
    excerpts = (quoted(codebase, place.file, place.line, place.line) for place in prose.citations)
    return Passage(about, prose.text, tuple(prose.citations), model, tuple(excerpts))
