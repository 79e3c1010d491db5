"""One of the two versions that are compared."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cartographer.analysis.codebase import Codebase
from cartographer.records.map import MapData
from cartographer.records.tokens import Token


class Side(NamedTuple):
    """The functions are costly and remember their results, so each is called only if needed."""

    codebase: Codebase
    tokens: Callable[[str], Sequence[Token]]  # Of a file of the graph.
    map: Callable[[], MapData | None]  # None if the side has no source.
