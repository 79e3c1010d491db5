"""What the page tells about each area."""

from collections import defaultdict
from typing import NamedTuple

from cartographer.records.map import Area, MapData

# The card beside the picture has room for this many. Search lists the rest.
_MOST_FILES = 12


class AreaView(NamedTuple):
    area: Area
    files: list[str]  # The most important first, as are the areas that use this one.
    users: list[str]


def area_views(data: MapData) -> list[AreaView]:
    files = defaultdict(list)
    for listing in data.files:
        files[listing.area].append(listing.file)
    users = defaultdict(list)
    uses = [(use, area.name) for area in data.areas for use in area.uses]
    for use, user in sorted(uses, key=lambda pair: -pair[0].weight):
        users[use.area].append(user)
    return [
        AreaView(area, files[area.name][:_MOST_FILES], users[area.name])
        for area in sorted(data.areas, key=lambda area: area.layer)
    ]
