"""Keeps a fault in a rule or a plug-in from costing more than the place that it was reading."""

import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from cartographer.records.files import Problem

WHOLE_REPOSITORY = "."


@dataclass
class Faults:
    problems: set[Problem] = field(default_factory=set)

    @contextmanager
    def confined_to(self, path: str = WHOLE_REPOSITORY) -> Iterator[None]:
        """An exception in the block becomes a problem of that path, which the map lists."""
        try:
            yield
        except Exception as error:
            self.note(path, error)

    def note(self, path: str, error: Exception) -> None:
        if isinstance(error, MemoryError):
            raise error  # The next run may have more, so this one's result must not be cached.
        self.problems.add(Problem(path, "rule failed"))
        # The exception's own message may quote the repository.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        fault = f"{type(error).__name__} at {frame.filename}:{frame.lineno}"
        warnings.warn(f"a framework's rule failed: {fault}", RuntimeWarning, stacklevel=1)
