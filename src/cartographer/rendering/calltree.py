"""The shape of a data path, whose steps are the lines of a call tree."""

from typing import Literal

from cartographer.records.map import DataPath

Guide = Literal["fork", "last", "through", "blank"]
"""One column of the lines that join a step to its caller: `├`, `└`, `│` or nothing."""


def guides(path: DataPath) -> list[list[Guide]]:
    """For each step, one guide for each level that it lies below the first."""
    last_callee = {step.caller: index for index, step in enumerate(path.steps)}
    rows: list[list[Guide]] = []
    for index, step in enumerate(path.steps):
        if step.caller is None:
            rows.append([])
            continue
        inherited: list[Guide] = [
            "through" if guide in ("fork", "through") else "blank" for guide in rows[step.caller]
        ]
        rows.append([*inherited, "last" if last_callee[step.caller] == index else "fork"])
    return rows
