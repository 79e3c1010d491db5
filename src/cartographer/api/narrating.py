"""The calls that use a model: a narrated map, and the answer to a question."""

from functools import partial

from msgspec.structs import replace

from cartographer import narration
from cartographer.agent import Agent, Model
from cartographer.api.answers import ModelAnswer
from cartographer.api.map import Map, NarrationError, map_of
from cartographer.api.pipeline import Pipeline
from cartographer.errors import ModelError
from cartographer.records.map import MapData, Passage
from cartographer.toolbox import Queries


def narrated(pipeline: Pipeline, index: Queries, data: MapData, model: Model) -> Map:
    agent = Agent(model, pipeline.storage, narration.NARRATION_TOKENS, pipeline.redactor)
    progress = partial(pipeline.progress, "narrating")
    passages: list[Passage] = []

    def finished() -> Map:
        return map_of(pipeline, replace(data, narration=tuple(passages)), agent.usage)

    try:
        with agent.billing():
            for passage in narration.narrate(agent, _subject(pipeline, index), data, progress):
                passages.append(passage)  # noqa: PERF402 - Those before a failure are kept.
    except ModelError as error:
        raise NarrationError(str(error), finished()) from error
    return finished()


def answered(pipeline: Pipeline, index: Queries, question: str, model: Model) -> ModelAnswer:
    agent = Agent(model, pipeline.storage, narration.ASKING_TOKENS, pipeline.redactor)
    subject = _subject(pipeline, index)
    pipeline.progress("asking", 0, 0)
    with agent.billing():
        passage, problem = narration.ask(agent, subject, question)
    text, citations = (passage.text, passage.excerpts) if passage else ("", ())
    return ModelAnswer(text, citations, model.name, problem, agent.usage, pipeline.words.language)


def _subject(pipeline: Pipeline, index: Queries) -> narration.Subject:
    return narration.Subject(pipeline.knowledge.codebase, index, pipeline.settings)
