"""A line on the terminal that shows the stage of the work, and then disappears."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cartographer.cli.streams import say

if TYPE_CHECKING:
    from cartographer.api.options import Progress, Stage


@contextmanager
def showing_progress() -> Iterator["Progress | None"]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console

    status = Console(stderr=True).status("")

    def show(stage: "Stage", done: int, total: int) -> None:
        if stage == "cloning":
            say("Cloning")  # A spinner would draw over git's request for a password.
            return
        unit = "parts" if stage == "narrating" else "files"
        status.update(stage.capitalize() + (f" {done:,} of {total:,} {unit}" if total else ""))
        status.start()

    try:
        yield show
    finally:
        status.stop()
