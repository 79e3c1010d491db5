"""The calls that use a model: a narrated map, a better order of places, and an answer."""

from functools import partial

from msgspec.structs import astuple, replace

from cartographer import narration
from cartographer.agent import Agent, Model
from cartographer.analysis.queries import locate
from cartographer.analysis.selection import Candidates, Selection
from cartographer.api.answers import ModelAnswer, Places
from cartographer.api.map import Map, NarrationError, map_of
from cartographer.api.pipeline import Pipeline
from cartographer.errors import ModelError
from cartographer.records.commits import Log
from cartographer.records.map import Choice, MapData, Passage
from cartographer.toolbox import Queries


def narrated(pipeline: Pipeline, index: Queries, data: MapData, model: Model) -> Map:
    agent = Agent(model, pipeline.storage, narration.NARRATION_TOKENS, pipeline.redactor)
    subject = _subject(pipeline, index)
    progress = partial(pipeline.progress, "narrating")
    passages: list[Passage] = []

    def finished() -> Map:
        return map_of(pipeline, replace(data, narration=tuple(passages)), agent.usage)

    try:
        with agent.billing():
            progress(0, 0)
            candidates = Candidates(pipeline.knowledge, data)
            selection = narration.choose(agent, subject, candidates)
            if selection is None:
                return finished()
            data = _following(pipeline, candidates, selection, model.name)
            for passage in narration.narrate(agent, subject, data, progress):
                passages.append(passage)  # noqa: PERF402 - Those before a failure are kept.
    except ModelError as error:
        raise NarrationError(str(error), finished()) from error
    return finished()


def reordered(pipeline: Pipeline, task: str, limit: int, model: Model, log: Log | None) -> Places:
    plain = locate(pipeline.knowledge, task, limit, log)
    found = locate(pipeline.knowledge, task, max(limit, narration.PLACES_REORDERED), log)
    agent = Agent(model, pipeline.storage, narration.REORDERING_TOKENS, pipeline.redactor)
    pipeline.progress("asking", 0, 0)
    with agent.billing():
        places = narration.reorder(agent, task, found.places) if len(found.places) > 1 else None
    if places:
        note = f"{pipeline.words.say('A model chose this order.')} {plain.note}".strip()
        plain = replace(plain, places=tuple(places[:limit]), note=note)
    return replace(Places(*astuple(plain)), usage=agent.usage)


def answered(pipeline: Pipeline, index: Queries, question: str, model: Model) -> ModelAnswer:
    agent = Agent(model, pipeline.storage, narration.ASKING_TOKENS, pipeline.redactor)
    subject = _subject(pipeline, index)
    pipeline.progress("asking", 0, 0)
    with agent.billing():
        passage, problem = narration.ask(agent, subject, question)
    text, citations = (passage.text, passage.excerpts) if passage else ("", ())
    return ModelAnswer(text, citations, model.name, problem, agent.usage, pipeline.words.language)


def _following(
    pipeline: Pipeline, candidates: Candidates, selection: Selection, model: str
) -> MapData:
    """The map that follows a model's choice, and says so."""
    choices = []
    if selection.journeys:
        choices.append(Choice("paths", model, tuple(selection.journeys)))
    if selection.core_files:
        choices.append(Choice("core_files", model))
    if selection.first_change is not None:
        choices.append(Choice("first_changes", model))
    if not choices:
        return candidates.data
    chosen = pipeline.redactor.record(candidates.map_with(selection))
    return replace(chosen, choices=tuple(choices))


def _subject(pipeline: Pipeline, index: Queries) -> narration.Subject:
    return narration.Subject(pipeline.knowledge.codebase, index, pipeline.settings)
