"""Which files depend on which, by evidence that cannot point the wrong way."""

from collections.abc import Mapping

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.names import family_of


def file_dependencies(codebase: Codebase, home_of: Mapping[str, str]) -> set[tuple[str, str]]:
    """The pairs of files that an import, a call by name or a link between programs joins.

    A callback, an override or a method of a passed object may belong to the caller's own user. So
    may the other end of a link within one program, such as a page that a menu leads to.
    """
    graph, symbols = codebase.graph, codebase.symbols

    def program_of(file: str) -> tuple[str, str]:
        return home_of.get(file, ""), family_of(codebase.files[file].language)

    named = [call for call in graph.calls if call.rule in ("name", "constructor")]
    linked = ((symbols[link.caller].file, symbols[link.callee].file) for link in graph.links)
    return {
        *((edge.importer, edge.imported) for edge in graph.imports),
        *((symbols[call.caller].file, symbols[call.callee].file) for call in named),
        *(pair for pair in linked if program_of(pair[0]) != program_of(pair[1])),
    }
