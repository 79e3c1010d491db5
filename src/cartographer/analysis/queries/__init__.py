"""Answers to questions about the graph: where a task belongs, what a symbol is, how calls run."""

from cartographer.analysis.queries.explaining import explain
from cartographer.analysis.queries.knowledge import Knowledge
from cartographer.analysis.queries.locating import locate
from cartographer.analysis.queries.tracing import trace

__all__ = ["Knowledge", "explain", "locate", "trace"]
