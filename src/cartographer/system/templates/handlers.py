"""The methods that a template's elements run when they are used, as Stimulus and Livewire do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cartographer.records.endpoints import Endpoint, identity
from cartographer.records.graph import MODULE, Symbol
from cartographer.records.spelling import letters
from cartographer.records.templates import Template


def handler_endpoints(
    templates: Sequence[Template], symbols: Sequence[Symbol]
) -> Iterator[Endpoint]:
    """Both ends of each binding whose file and method exist."""
    wanted = {binding.method for template in templates for binding in template.bindings}
    methods: dict[str, list[Symbol]] = defaultdict(list)
    for symbol in symbols if wanted else ():
        if (name := symbol.name.rpartition(".")[2]) in wanted:
            methods[name].append(symbol)
    for template in templates:
        for file, method, line in template.bindings:
            ending = _words(file)
            fitting = [s for s in methods[method] if _words(s.file)[-len(ending) :] == ending]
            # A namesake in a deeper folder has a longer name.
            for handler in sorted(fitting, key=lambda symbol: symbol.file.count("/"))[:1]:
                key, caller = identity(method, handler.id), f"{template.path}::{MODULE}"
                yield Endpoint("event", "uses", key, caller, template.path, line)
                yield Endpoint("event", "serves", key, handler.id, handler.file, handler.line)


def _words(path: str) -> list[str]:
    return [letters(part.partition(".")[0]) for part in path.split("/")]
