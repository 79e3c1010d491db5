"""What holds in the code now, against which the claims of a written map are checked."""

from collections.abc import Collection
from typing import NamedTuple

Named = tuple[str, str]
"""A symbol's file and name."""


class CurrentCode(NamedTuple):
    files: Collection[str]
    symbols: Collection[Named]
    hops: Collection[tuple[Named, Named]]
    starts: Collection[Named]  # Where a manifest, a convention or a framework starts something.
