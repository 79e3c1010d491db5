"""The page's pictures, each laid out for a wide screen and for a phone."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from cartographer.records.map import MapData
from cartographer.rendering.phrases import Phrases
from cartographer.rendering.picture.areas import plan_areas
from cartographer.rendering.picture.draw import Picture, draw
from cartographer.rendering.picture.entities import plan_entities
from cartographer.rendering.picture.plan import Plan
from cartographer.rendering.picture.system import plan_system
from cartographer.rendering.system import System

# Widths and columns. A picture that is merely scaled down to a phone cannot be read.
_LAYOUTS = {"wide": (700, 4), "narrow": (340, 2)}


class View(NamedTuple):
    id: str
    title: str
    pictures: dict[str, Picture]


class Pictures:
    def __init__(self, data: MapData, system: System, phrases: Phrases) -> None:
        self._phrases = phrases
        say = phrases.words.say
        self.system = self.areas = self.entities = None
        if system.has_parts:
            plan = partial(plan_system, data, system, phrases)
            self.system = self._view("system-picture", say("System"), plan)
        if data.areas:
            plan = partial(plan_areas, data, phrases)
            self.areas = self._view("areas-picture", say("Areas"), plan)
        if data.entities:
            plan = partial(plan_entities, data, phrases)
            self.entities = self._view("data-picture", phrases.headings["entities"], plan)

        # Services that share their code share its picture. A single area needs none.
        by_areas = {tuple(area.name for area in data.areas): self.areas}
        self.inside: dict[str, View] = {}
        for service in data.services if self.system else ():
            names = tuple(system.areas_of(service))
            if len(names) > 1 and names not in by_areas:
                own = replace(data, areas=tuple(a for a in data.areas if a.name in names))
                plan = partial(plan_areas, own, phrases)
                by_areas[names] = self._view(f"inside-{service.name}", service.name, plan)
            if view := by_areas.get(names):
                self.inside[service.name] = view

    def overview(self) -> list[View]:
        """Those of the first screen. It opens with the first."""
        views = filter(None, [self.system, self.areas, *self.inside.values()])
        return list({view.id: view for view in views}.values())

    def _view(self, id: str, title: str, plan: Callable[[int], Plan]) -> View:
        pictures = {
            name: draw(plan(columns), self._phrases.words, width)
            for name, (width, columns) in _LAYOUTS.items()
        }
        return View(id, title, pictures)
