"""The steps of a picker: each leads from one term to another, or to nothing."""

from cartographer.system.steps import calls, definitions, files, names, texts, values
from cartographer.system.steps.table import STEPS

__all__ = ["POSITIONAL", "STEPS", "calls", "definitions", "files", "names", "texts", "values"]

POSITIONAL = frozenset({"@type_argument", "@parameter", "@printf", "@format"})
"""The steps whose argument is a number."""
