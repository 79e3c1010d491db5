"""The candidates behind a map's answers, and the map that follows a choice among them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from cartographer.analysis.areas import describe_areas
from cartographer.analysis.browsing import with_details
from cartographer.analysis.core import describe_core_files
from cartographer.analysis.paths import MAIN_PATHS, find_journeys, trace_paths
from cartographer.analysis.paths.description import describe_path
from cartographer.analysis.paths.origins import Origin
from cartographer.analysis.queries.knowledge import Knowledge
from cartographer.analysis.queries.targets import label
from cartographer.errors import TargetError
from cartographer.records.map import DataPath, MapData

# With the files of the journeys, sixty hold nearly all of an application's core files.
_RANKED_FILES = 60
_OTHER_STARTS = 40
# A map has room for this many core files, so among no more there is nothing to choose.
_FEW_FILES = 10


@dataclass
class Selection:
    """What is to lead the map's lists. Where a part is empty, the ranking stands."""

    # Each start, written as in the `journeys` setting, with its title or else an empty string.
    journeys: dict[str, str] = field(default_factory=dict)
    core_files: list[str] = field(default_factory=list)
    first_change: int | None = None  # An index into the map's `first_changes`.


class Candidates:
    """The journeys and files among which a model may choose. Every list has the best first."""

    def __init__(self, knowledge: Knowledge, data: MapData) -> None:
        self.data = data
        self._knowledge = knowledge
        self._codebase = knowledge.codebase
        self._journeys = find_journeys(self._codebase, knowledge.entries, knowledge.ranking)

    @property
    def has_rivals(self) -> bool:
        """Whether there is any real choice of paths or files."""
        entered = [origin for origin, _ in self._journeys.traced if origin.kind != "inside"]
        return len(entered) > 1 or len(self.files) > _FEW_FILES

    @cached_property
    def paths(self) -> Mapping[str, DataPath]:
        """The traced journeys, each under the start that pins it."""
        return {
            self._start(origin): describe_path(self._codebase, trace, origin, self._knowledge.words)
            for origin, trace in self._journeys.traced
        }

    @cached_property
    def other_starts(self) -> Sequence[str]:
        """The next best, which have not been traced."""
        entered = (origin for origin in self._journeys.ranked if origin.kind != "inside")
        starts = (start for start in map(self._start, entered) if start not in self.paths)
        return list(islice(starts, _OTHER_STARTS))

    @cached_property
    def files(self) -> Sequence[str]:
        shown = [core.file for core in self.data.core_files]
        return list(dict.fromkeys([*shown, *self._knowledge.ranking.files]))[:_RANKED_FILES]

    def handler_of(self, start: str) -> str:
        """The id of the symbol at a start. Raises `TargetError` unless a path leads on from it."""
        codebase = self._codebase
        symbol = self._knowledge.targets.resolve(start)
        leads_on = codebase.calls_from.get(symbol.id) or codebase.exits_from.get(symbol.id)
        if start not in self.paths and not (codebase.is_subject(symbol) and leads_on):
            raise TargetError(f"no call can be followed from {start!r}")
        return symbol.id

    def map_with(self, selection: Selection) -> MapData:
        """The map with the selection first. Every step and file still comes from the index."""
        knowledge, codebase, data = self._knowledge, self._codebase, self.data
        entries, ranking, words = knowledge.entries, knowledge.ranking, knowledge.words
        if selection.journeys:
            paths = list(trace_paths(codebase, entries, ranking, words, list(selection.journeys)))
            for index, title in enumerate(selection.journeys.values()):
                paths[index] = replace(paths[index], title=title or paths[index].title)
            main, others = tuple(paths[:MAIN_PATHS]), tuple(paths[MAIN_PATHS:])
            data = replace(data, paths=main, other_paths=others)
        ranked = [core.file for core in data.core_files]
        files = list(dict.fromkeys([*selection.core_files, *ranked]))[: len(ranked)]
        changes = list(data.first_changes)
        if selection.first_change is not None:
            changes.insert(0, changes.pop(selection.first_change))
        areas, area_of = describe_areas(codebase, ranking, entries, data.paths, words)
        data = replace(
            data,
            core_files=describe_core_files(codebase, ranking, entries, data.paths, words, files),
            first_changes=tuple(changes),
            areas=areas,
            files=(),
        )
        return with_details(codebase, ranking, area_of, data)

    def _start(self, origin: Origin) -> str:
        """An address if it leads to just this origin and holds no secret, or else the symbol."""
        address = origin.address
        if origin.method and self._codebase.redactor.prose(address) == address:
            with suppress(TargetError):
                if self._knowledge.targets.resolve(address) == origin.symbol:
                    return address
        return label(origin.symbol)
