"""Everything that a map could truthfully name, whatever its rank."""

from cartographer.analysis.codebase import Codebase
from cartographer.records.standing import Standing


def standing_of(codebase: Codebase) -> Standing:
    named = {symbol.id: (symbol.file, symbol.name) for symbol in codebase.graph.symbols}
    return Standing(
        files=codebase.tree.paths,
        symbols=named.values(),
        hops=[(named[key], named[used]) for key in named for used in codebase.leads_to[key]],
        starts={named[start.symbol] for start in codebase.graph.starts if start.kind != "api"},
    )
