"""How many processors this process may really use."""

import os
from contextlib import suppress
from math import ceil
from pathlib import Path


def usable_processors(system: Path = Path("/")) -> int:
    """The fewest that affinity and control groups allow. A container sees all of its host's."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([allowed or 1, *_quotas(system)])


def _quotas(system: Path) -> list[int]:
    groups = system / "sys/fs/cgroup"
    # Version 2 has one file in the process's group and in each group above it. Version 1 has two.
    own = Path(_read(system / "proc/self/cgroup").rpartition("0::/")[2].strip())
    limits = [_read(groups / group / "cpu.max").split() for group in (own, *own.parents)]
    limits.append([_read(groups / f"cpu/cpu.cfs_{name}_us") for name in ("quota", "period")])
    quotas = []
    for limit in limits:
        with suppress(ValueError):  # The file is missing, or says "max".
            quota, period = map(int, limit)
            if quota > 0:
                quotas.append(ceil(quota / period))
    return quotas


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8")
    except OSError:
        return ""
