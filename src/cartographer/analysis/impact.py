"""What depends on a file or a symbol."""

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.names import short_name
from cartographer.analysis.offsets import offsets_of
from cartographer.records.graph import Symbol
from cartographer.wording import Wording


def users_of(codebase: Codebase, symbol: Symbol) -> list[Symbol]:
    """The code outside a symbol, tests aside, that calls or names it or one of its members."""
    parts = {symbol.id, *(member.id for member in codebase.members_of.get(symbol.id, ()))}
    callers = {call.caller for part in parts for call in codebase.calls_to.get(part, ())}
    namers = {use.user for part in parts for use in codebase.references_to.get(part, ())}
    users = (codebase.symbols[user] for user in sorted((callers | namers) - parts))
    return [user for user in users if not user.test and codebase.files[user.file].role != "test"]


def files_using(codebase: Codebase, path: str) -> list[str]:
    """The other source files that import a file or call into it."""
    importers = {edge.importer for edge in codebase.imports_to.get(path, ())}
    callers = {
        codebase.symbols[call.caller].file
        for symbol in codebase.symbols_in.get(path, ())
        for call in codebase.calls_to.get(symbol.id, ())
    }
    users = (importers | callers) - {path}
    return sorted(user for user in users if codebase.files[user].role == "source")


def describe_impact(codebase: Codebase, symbol: Symbol, words: Wording) -> str:
    """How much a change to this symbol can disturb."""
    if symbol.kind == "module":
        files = files_using(codebase, symbol.file)
        if not files:
            return words.say("No other source file was seen to use `{name}`.", name=symbol.file)
        return words.count(
            len(files),
            "{n} other source file uses `{name}`.",
            "{n} other source files use `{name}`.",
            name=symbol.file,
        )
    users = users_of(codebase, symbol)
    if not users and _is_called_by_name(codebase, symbol):
        return words.say(
            "No use of `{name}` could be followed, though other files call that name.",
            name=symbol.name,
        )
    if not users:
        return words.say("No other code here was seen to use `{name}`.", name=symbol.name)
    return words.count(
        len(users),
        "{n} place in the source uses `{name}`.",
        "{n} places in the source use `{name}`.",
        name=symbol.name,
    )


def _is_called_by_name(codebase: Codebase, symbol: Symbol) -> bool:
    """Whether other files spell a call that can mean no other definition."""
    name = short_name(symbol)
    definitions = (each for each in codebase.symbols.values() if each.kind != "module")
    if sum(short_name(each) == name for each in definitions) > 1:
        return False
    language = codebase.files[symbol.file].language
    others = (f.path for f in codebase.subject.values() if f.language == language)
    texts = (codebase.text(path) for path in others if path != symbol.file)
    return any(
        text.startswith("(", start + len(name))
        for text in texts
        for start in offsets_of(name, text)
    )
