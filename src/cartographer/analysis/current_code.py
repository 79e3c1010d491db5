"""Everything that a map could truthfully name, whatever its rank."""

from cartographer.analysis.codebase import Codebase
from cartographer.records.current_code import CurrentCode


def current_code(codebase: Codebase) -> CurrentCode:
    named = {symbol.id: (symbol.file, symbol.name) for symbol in codebase.graph.symbols}
    return CurrentCode(
        files=codebase.tree.paths,
        symbols=named.values(),
        hops=[(named[key], named[used]) for key in named for used in codebase.leads_to[key]],
        starts={named[start.symbol] for start in codebase.graph.starts if start.kind != "api"},
    )
