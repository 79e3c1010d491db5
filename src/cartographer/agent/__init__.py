"""A goal, tools and a budget into a model's typed reply. Nothing here knows what a goal is for."""

from cartographer.agent.budget import Usage
from cartographer.agent.conversation import trim
from cartographer.agent.goal import Goal, Outcome, Tool, ToolError
from cartographer.agent.loop import Agent
from cartographer.agent.model import Model, ModelChoice, chosen_model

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
    "trim",
]
