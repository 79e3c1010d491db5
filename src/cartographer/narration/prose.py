"""The shape of a model's passage, and what it must satisfy to be shown."""

from typing import Annotated

from msgspec import Meta, Struct

from cartographer.agent import Agent
from cartographer.records.map import Place
from cartographer.toolbox import Evidence, tidied

# In characters. A passage is a remark beside the facts, and must not bury them.
LONGEST_PASSAGE = 800
# A model that overshoots a length a little has still written something worth its price.
_TOLERANCE = 1.5
_FEWEST_CHARACTERS = 10
# A complaint is paid for too, and a reply with more faults than this needs a fresh start anyway.
_MOST_FAULTS = 5


class Prose(Struct, frozen=True):
    # These bounds guide a server that enforces schemas. Decoding ignores them, so that one bad
    # passage does not lose the others in its reply.
    text: Annotated[str, Meta(extra_json_schema={"maxLength": LONGEST_PASSAGE})]
    citations: Annotated[list[Place], Meta(extra_json_schema={"minItems": 1, "maxItems": 3})]


def judged(agent: Agent, evidence: Evidence, prose: Prose, longest: int) -> Prose | str:
    """The passage as it may be shown, or else what is wrong with it."""
    text = tidied(prose.text)
    places = [place for place in map(evidence.confirm, prose.citations) if place]
    agent.record("citations", cited=len(prose.citations), valid=len(places))
    faults = evidence.faults(text, prose.citations)
    if not _FEWEST_CHARACTERS <= len(text) <= longest * _TOLERANCE:
        faults.insert(0, f"it must be whole sentences, of at most {longest} characters in all")
    return "; ".join(faults[:_MOST_FAULTS]) or Prose(text, list(dict.fromkeys(places)))
