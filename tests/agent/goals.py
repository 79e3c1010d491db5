"""A small goal for the agent's tests."""

from msgspec import Struct

from cartographer.agent import Agent, Goal, Tool, ToolError
from tests.model_server import says

GOOD = says({"answer": "yes"})


class Verdict(Struct):
    answer: str


class Look(Struct):
    name: str
    lines: int = 1


def look(call):
    if call.name == "missing":
        raise ToolError("nothing has that name")
    return "\n".join(f"{call.name} line {number}" for number in range(call.lines))


LOOK = Tool("look", "Look at something.", Look, look)


def goal(**changes):
    return Goal(**{"task": "Decide the matter.", "reply": Verdict, **changes})


def agent_of(server, storage=None, **settings):
    return Agent(server.model(**settings), storage, default_cap=100_000)
