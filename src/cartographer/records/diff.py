"""What a change does to the system. It is also the JSON format of `diff`. Lists are whole."""

from typing import Literal

from msgspec import Struct

from cartographer.records.answers import CoveringTest
from cartographer.records.graph import SymbolKind

Change = Literal["added", "removed", "changed"]


class ChangedFile(Struct, frozen=True):
    file: str
    change: Change


class ChangedSymbol(Struct, frozen=True):
    file: str
    symbol: str
    change: Change
    line: int  # In the base, if it was removed.
    kind: SymbolKind
    dependents: int = 0  # How many other symbols call it or name it.


class Hop(Struct, frozen=True):
    file: str
    symbol: str
    line: int


class RouteChange(Struct, frozen=True):
    method: str
    path: str
    change: Change | Literal["affected"]
    file: str
    line: int
    way: tuple[Hop, ...] = ()  # From its handler to the nearest changed symbol.


class Reaching(Struct, frozen=True):
    """Something other than a route from which the changed code can run."""

    kind: Literal["job", "command", "journey"]
    name: str
    way: tuple[Hop, ...]


class NamedChange(Struct, frozen=True):
    """A change to an entity, a configuration key or a need."""

    name: str
    change: Change
    file: str
    line: int
    detail: str = ""
    fields: tuple["NamedChange", ...] = ()


class DependencyChange(Struct, frozen=True):
    """One area begins or ceases to use another. `file` is a user."""

    area: str
    uses: str
    change: Change
    file: str


class Cycle(Struct, frozen=True):
    """Each file imports the next, and the last the first. The first one's import is new."""

    files: tuple[str, ...]
    line: int


class Breakage(Struct, frozen=True):
    file: str
    line: int
    reason: str
    kind: Literal["request", "call", "import", "migration"]


class Owner(Struct, frozen=True):
    name: str
    files: tuple[str, ...]


class Companion(Struct, frozen=True):
    """An untouched file that usually changes with a touched one."""

    file: str
    reason: str


class DiffData(Struct, frozen=True):
    base: str  # A commit's id.
    head: str  # Empty for the working tree.
    files: tuple[ChangedFile, ...] = ()
    broken: tuple[Breakage, ...] = ()
    changed: tuple[ChangedSymbol, ...] = ()  # The riskiest first.
    routes: tuple[RouteChange, ...] = ()
    entities: tuple[NamedChange, ...] = ()
    configuration: tuple[NamedChange, ...] = ()
    needs: tuple[NamedChange, ...] = ()
    dependencies: tuple[DependencyChange, ...] = ()
    cycles: tuple[Cycle, ...] = ()
    reached_from: tuple[Reaching, ...] = ()
    tests: tuple[CoveringTest, ...] = ()
    test_command: str = ""  # Runs the first of `tests`, from the root.
    untested: tuple[Hop, ...] = ()
    owners: tuple[Owner, ...] = ()
    companions: tuple[Companion, ...] = ()
    notes: tuple[str, ...] = ()  # What could not be compared.
    language: str = "en"
