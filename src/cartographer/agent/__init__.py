"""A goal, tools and a budget into a model's typed reply. Nothing here knows what a goal is for."""

from importlib import import_module
from typing import TYPE_CHECKING

from cartographer.agent.budget import Usage
from cartographer.agent.model import Model, ModelChoice, chosen_model, model_name, without_key

if TYPE_CHECKING:
    from cartographer.agent.conversation import trim
    from cartographer.agent.goal import Goal, Outcome, Tool, ToolError
    from cartographer.agent.loop import Agent

__all__ = [
    "Agent",
    "Goal",
    "Model",
    "ModelChoice",
    "Outcome",
    "Tool",
    "ToolError",
    "Usage",
    "chosen_model",
    "model_name",
    "trim",
    "without_key",
]

_HOMES = {
    "Agent": "loop",
    "Goal": "goal",
    "Outcome": "goal",
    "Tool": "goal",
    "ToolError": "goal",
    "trim": "conversation",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        # Every run asks whether a model was chosen, and most must not pay for loading a client.
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
