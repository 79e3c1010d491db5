"""The server's code that templates call. A template states no types, so conventions decide."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from inflection import camelize

from cartographer.frameworks.patterns import matches_path
from cartographer.records.graph import MODULE, NO_SITE, Call, Graph, Symbol
from cartographer.records.spelling import folded
from cartographer.records.templates import Template


class Callees:
    """Finds the functions and methods that a template calls.

    A variable that is named for a class, such as `post`, is taken to hold one of those.
    """

    def __init__(self, graph: Graph, server_files: Collection[str]) -> None:
        languages = {file.language for file in graph.files if file.path in server_files}
        own = {f.path for f in graph.files if f.role == "source" and f.language in languages}
        self._symbols = {symbol.id: symbol for symbol in graph.symbols if symbol.file in own}
        self._classes: dict[str, list[Symbol]] = defaultdict(list)
        self._functions: dict[str, list[Symbol]] = defaultdict(list)
        self._members: dict[tuple[str | None, str], Symbol] = {}
        for symbol in self._symbols.values():
            name = symbol.name.rpartition(".")[2]
            if symbol.kind == "class":
                self._classes[name.lower()].append(symbol)
            elif symbol.kind in ("method", "property"):
                self._members.setdefault((symbol.owner, name), symbol)
            # A module's methods are mixed into the templates, as in Ruby.
            if symbol.kind == "function" or symbol.file.endswith(".rb"):
                self._functions[name].append(symbol)

    def calls(self, template: Template) -> Iterator[Call]:
        caller = f"{template.path}::{MODULE}"
        for owner, name, line in template.calls:
            found = self._members_named(owner, name) if owner else self._helpers(template, name)
            if len(found) == 1 and found[0].kind != "class":
                yield Call(caller, found[0].id, line, "receiver" if owner else "name", NO_SITE)

    def _helpers(self, template: Template, name: str) -> list[Symbol]:
        namesakes = self._functions.get(name, ())
        return [each for each in namesakes if matches_path(each.file, template.helper_files)]

    def _members_named(self, variable: str, name: str) -> list[Symbol]:
        """Twig and Thymeleaf read `post.title` through `getTitle`."""
        classes = self._classes.get(folded(variable), [])
        names = (name, f"get{camelize(name)}", f"is{camelize(name)}") if classes else ()
        return [member for cls in classes if (member := self._inherited(cls, names))]

    def _inherited(self, cls: Symbol, names: tuple[str, ...]) -> Symbol | None:
        lineage = [cls.id]
        for ancestor in lineage:
            for name in names:
                if member := self._members.get((ancestor, name)):
                    return member
            bases = self._symbols[ancestor].bases
            lineage += [each for each in bases if each in self._symbols and each not in lineage]
        return None
