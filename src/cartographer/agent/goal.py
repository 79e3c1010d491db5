"""What a caller asks of the agent, and what it gets back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

Reply = TypeVar("Reply", bound=Struct)

Limit = Literal["steps", "loop", "budget", "context", "reasoning", "dry run"]


class ToolError(Exception):
    """Tells the model why its call failed. So does a `UsageError`; any other ends the run."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Struct]  # Gives the schema. `run` receives an instance, already validated.
    run: Callable[[Any], str]  # The agent redacts and trims the result.
    keep_end: bool = False  # Trim a long result from its start, as suits a log.


@dataclass(frozen=True)
class Goal(Generic[Reply]):
    task: str  # The instructions. They are never trimmed.
    reply: type[Reply]
    # The context for the first prompt, cut to the given number of estimated tokens.
    material: Callable[[int], str] = lambda room: ""
    least_material: int = 0  # In estimated tokens. With room for less, nothing is sent.
    tools: Sequence[Tool] = ()
    # Given the reply and all material and tool results that were sent, says what is wrong with it.
    check: Callable[[Reply, str], str | None] = lambda reply, seen: None
    pinned: Callable[[], str] = lambda: ""  # Read afresh for each request, and never trimmed.
    steps: int = 8  # Turns that may call tools. Then the model must answer.
    repairs: int = 1  # How often a bad reply is sent back.
    tool_budget: int | None = None  # Once the goal has taken this many tokens, it must answer.
    label: str = ""  # Names the goal in the trace.


@dataclass(frozen=True)
class Outcome(Generic[Reply]):
    reply: Reply | None  # Only a reply that passed the check.
    rejected: tuple[Reply, ...] = ()  # Those that had the right shape and failed it, in order.
    problem: str = ""  # Why there is no reply.
    limit: Limit | None = None  # What cut the work short. There may be a reply all the same.
    stopped: bool = False  # The limit left no room even to ask for an answer.
