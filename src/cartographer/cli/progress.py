"""A line on the terminal that shows the stage of the work, and then disappears."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cartographer.api.options import Progress, Stage


@contextmanager
def showing_progress() -> Iterator["Progress | None"]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console

    with Console(stderr=True).status("Starting") as status:

        def show(stage: "Stage", done: int, total: int) -> None:
            status.update(stage.capitalize() + (f" {done:,} of {total:,} files" if total else ""))

        yield show
