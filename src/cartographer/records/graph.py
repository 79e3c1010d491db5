"""The linked index: every file, symbol and edge. Analysis reads nothing else but source text."""

from typing import Literal
from zlib import crc32

from msgspec import Struct

from cartographer.records.configuration import ClientUse, SettingUse
from cartographer.records.deployment import Deployment
from cartographer.records.endpoints import Endpoint, Link, Rpc, Via
from cartographer.records.entities import Access, Entity
from cartographer.records.files import File, Problem
from cartographer.records.layout import EntryKind, Package

MODULE = "<module>"
"""The name of the symbol that stands for a file's top-level code."""

SymbolKind = Literal[
    "module", "class", "interface", "function", "method", "constructor", "property"
]

Rule = Literal[
    "name",  # A function or static method, named directly or through a module.
    "constructor",
    "receiver",  # A method of the receiver's type, `self` and `super` included.
    "override",  # An implementation that the receiver's declared type may turn out to have.
    "callback",  # A function that arrived as a value.
    "handed",  # A function given to outside code, which calls it.
    "property",
    "operator",  # Iteration, indexing, comparison, a context manager and the like.
    "decorator",
]

# "callback" calls a value that came from outside, such as the user's own function.
ExitKind = Literal["callback", "database", "network", "files", "process"]

NO_SITE = -1
"""The `site` of a property's edge, which has no call site of its own."""

Guard = Literal["always", "branch", "failure"]
"""When a call runs: on every pass, under a condition, or only while failing."""


Flag = bool | int
"""A literal that can turn an arm on or off: a boolean, or the `text_flag` of a word."""


def text_flag(word: str) -> int:
    """A one-byte hash: enough to tell a conditional's words apart, too little to leak a secret."""
    return crc32(word.lower().encode()) & 0xFF


class Symbol(Struct, frozen=True, gc=False, array_like=True):
    """A named class or function, or a file's top-level code."""

    id: str  # `file::name`, and for an overload its parameters: `file::name(int,Item)`.
    file: str
    name: str
    kind: SymbolKind
    line: int
    end_line: int
    public: bool = True  # By the language's own visibility rules.
    abstract: bool = False  # Declared without a working body.
    test: bool = False  # A test inside a source file.
    doc: str = ""  # The first paragraph of its documentation, not yet redacted.
    parameters: tuple[str, ...] = ()  # Without the receiver.
    owner: str | None = None  # The class or function that it belongs to.
    bases: tuple[str, ...] = ()  # A class's direct bases and interfaces in the repository.
    overrides: str | None = None  # The nearest method that it replaces or implements.
    decorators: tuple[str, ...] = ()  # As written, without arguments.
    digest: str = ""  # Of its text, with its decorators. A file's top level has none.


def file_of(symbol_id: str) -> str:
    return symbol_id.partition("::")[0]


class Import(Struct, frozen=True, gc=False, array_like=True):
    importer: str
    imported: str
    line: int
    type_only: bool = False


class Call(Struct, frozen=True, gc=False, array_like=True):
    """One callee of one call site. Making an object calls its constructor, or else its class."""

    caller: str
    callee: str
    line: int
    rule: Rule | Via  # Analysis reads a link as a call whose rule is its protocol.
    site: int = 0  # Shared by one site's edges. Within a caller, it rises in the order of running.
    guard: Guard = "always"
    arguments: tuple[str, ...] = ()  # Names and dotted names, with `…` for anything else.
    returned: bool = False  # The caller returns the result.
    label: str = ""  # A link's address or topic.
    # The arguments that are written as `true`, `false` or a quoted word, by position or name.
    flags: tuple[tuple[int | str, Flag], ...] = ()


class Arm(Struct, frozen=True, gc=False, array_like=True):
    """One arm of a conditional. If it runs, the lines after it are skipped up to `skips_to`."""

    first_site: int
    end_site: int  # One past its last.
    last_line: int
    skips_to: int  # The last line of the conditional, or of the function if the arm returns.
    flags: tuple[tuple[str, Flag], ...] = ()  # What each name must be for it to run.


class Exit(Struct, frozen=True, gc=False, array_like=True):
    """A call that the graph cannot follow, and that a reader would want to know about."""

    caller: str
    line: int
    kind: ExitKind
    called: str  # As written: `self.callback`.
    site: int = 0
    guard: Guard = "always"
    arguments: tuple[str, ...] = ()
    returned: bool = False


class Reference(Struct, frozen=True, gc=False, array_like=True):
    """A function or class named as a value without being called, as in a registry."""

    user: str
    used: str
    line: int


class Start(Struct, frozen=True):
    """A candidate entry point, not yet ranked or grouped. `file` and `line` hold the evidence."""

    kind: EntryKind
    symbol: str
    name: str  # `pip`, `GET /v1/tides/{port}`, an exported name. It may be empty.
    origin: Literal["manifest", "convention", "framework", "export"]
    file: str
    line: int
    detail: str = ""  # The framework or convention: `FastAPI`, `WSGI`, `main guard`.
    server: int | None = None  # For a route, command or task: the index of the start serving it.
    path: str = ""  # A route's, without its methods.


class Resolution(Struct, frozen=True):
    """How many references in the project's own source were followed."""

    inside: int = 0
    outside: int = 0  # Known to lead to the standard library or a dependency.
    unknown: int = 0


class Graph(Struct, frozen=True):
    """The files, symbols and edges of a repository, and what they show of its system."""

    format: int
    files: tuple[File, ...]
    symbols: tuple[Symbol, ...]  # By file, each file's module first, then in source order.
    imports: tuple[Import, ...]
    calls: tuple[Call, ...]
    exits: tuple[Exit, ...] = ()
    references: tuple[Reference, ...] = ()
    starts: tuple[Start, ...] = ()
    packages: tuple[Package, ...] = ()
    resolved_imports: Resolution = Resolution()
    resolved_calls: Resolution = Resolution()
    problems: tuple[Problem, ...] = ()
    endpoints: tuple[Endpoint, ...] = ()
    links: tuple[Link, ...] = ()
    unsupported: tuple[File, ...] = ()  # Source in languages that cartographer cannot parse.
    settings: tuple[SettingUse, ...] = ()
    clients: tuple[ClientUse, ...] = ()
    deployments: tuple[Deployment, ...] = ()
    entities: tuple[Entity, ...] = ()
    accesses: tuple[Access, ...] = ()
    rpcs: tuple[Rpc, ...] = ()
    arms: dict[str, list[Arm]] = {}  # By file, in the order in which they end.
