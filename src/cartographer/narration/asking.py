"""Answers a question about the repository, with checked citations."""

from typing import Annotated

from msgspec import Meta, Struct

from cartographer.agent import Agent, Goal
from cartographer.errors import UsageError
from cartographer.narration.packing import definition, listing, pack
from cartographer.narration.prose import Prose, checked, passage_of
from cartographer.narration.subject import Subject
from cartographer.records.map import Passage, Place
from cartographer.toolbox import Evidence, sanitised

# Each turn resends those before it. This pays for about six turns of reading.
ASKING_TOKENS = 60_000

_SEED_TOKENS = 3000
_MATCH_WEIGHTS = (4, 2, 1)
# In characters. llama.cpp cannot enforce a schema in which a string may reach 2,000.
_LONGEST_ANSWER = 1200

_TASK = """\
Answer a colleague's question about a repository, directly and in a few sentences.
The material starts with the results of a search, which may have missed. Use the tools to read \
the code that decides the matter before you answer, and cite only lines that you have read.
If the code does not answer the question, set "found" to false. Never guess.
{rules}

The question: {question}"""


class _Finding(Struct, frozen=True):
    found: bool
    text: Annotated[str, Meta(extra_json_schema={"maxLength": _LONGEST_ANSWER})] = ""
    citations: Annotated[list[Place], Meta(extra_json_schema={"maxItems": 8})] = []


def ask(agent: Agent, subject: Subject, question: str) -> tuple[Passage | None, str]:
    """The answer, or else the problem. There is neither if the model says that it found none."""
    if not question.strip():
        raise UsageError("the question is empty")
    found = subject.index.where(question)
    results = []
    for match in found.places:
        results.append(f"- {match.symbol} ({match.file}:{match.line}) {match.summary}")
        results += [f"  - {each.symbol} ({each.file}:{each.line})" for each in match.others]
    blocks = [
        listing(2, subject.notes(agent)),
        listing(2, "Search results:", *(results or ["None."])),
    ]
    # The best matches' code often settles the question, which saves a turn.
    blocks += [
        definition(weight, subject.codebase, match.file, match.line)
        for weight, match in zip(_MATCH_WEIGHTS, found.places, strict=False)
    ]
    accepted: list[Prose] = []

    def check(finding: _Finding, seen: str) -> str | None:
        if not finding.found:
            return None
        evidence = Evidence(subject.codebase, seen)
        prose = checked(agent, evidence, Prose(finding.text, finding.citations), _LONGEST_ANSWER)
        if isinstance(prose, str):
            return f"In the answer: {prose}."
        # A search result names a place, but says too little to answer from.
        if unread := [place for place in prose.citations if not evidence.was_quoted(place)]:
            places = ", ".join(f"{place.file}:{place.line}" for place in unread)
            return f"In the answer: you have not read {places}. Read the code that you cite."
        accepted.append(prose)
        return None

    goal = Goal(
        task=_TASK.format(rules=subject.rules, question=question.strip()),
        reply=_Finding,
        material=lambda room: pack(blocks, min(room, _SEED_TOKENS)),
        tools=subject.tools,
        check=check,
        label="ask",
    )
    outcome = agent.run(goal)
    if not accepted:
        return None, sanitised(outcome.problem)
    return passage_of(subject.codebase, "answer", accepted[0], agent.model.name), ""
