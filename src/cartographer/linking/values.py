"""What an expression can evaluate to, and the cells that hold such values.

Each value is made once, so values are compared by identity. Values are dataclasses because the
resolver keeps asking for their class, and a failing `isinstance` on a struct is five times slower.
For the same reason its hot paths test an expression with `type(expression) is`.

What is remembered about a value is kept on the value or on its unit. One large table for all of
them would be slower, since each look into it misses the processor's cache.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, ClassVar, TypeAlias, final

from msgspec import Struct

from cartographer.frameworks import rules
from cartographer.records.expressions import Alias, Expression, TypeParameter
from cartographer.records.facts import Class, Facts, Function, Namespace, Site, Variable


class Sort(IntEnum):
    """A cell has separate room for each sort of value."""

    CODE = 0  # A function, class or module.
    OBJECT = 1  # Of one of the repository's classes.
    CONTAINER = 2  # An object of one of the prelude's classes.
    EXTERNAL = 3


class _Code:
    __slots__ = ()
    sort: ClassVar[Sort] = Sort.CODE


class _Entity(Struct, eq=False):
    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"  # The default would follow the cycles between values.


class Unit(_Entity):
    """One file's facts, and what the linker has made of them so far."""

    path: str
    facts: Facts
    # A test, an example or vendored code. What it passes to the project's code is ignored.
    guest: bool = False
    importable: bool = True  # By the project's own code. Vendored code is, and a test is not.
    prelude: bool = False
    borrowed: bool = False  # Only for its definitions. Its own edges are found in another slice.
    defined: dict[int, ClassValue | FunctionValue | ModuleValue] = {}
    calls: list[CallSite | None] = []  # By site. None until the site is resolved.
    located: dict[str, str | None] = {}
    implicit: list[ModuleValue] | None = None  # The modules that it sees without an import.
    slots: dict[Variable, Slot] = {}
    visible: dict[int, dict[str, tuple[Meaning, ...]]] = {}  # By namespace, then by name.
    types: dict[int, WrittenType] = {}  # By the identity of a type, which the facts keep alive.

    def __post_init__(self) -> None:
        self.forget_calls()

    def forget_calls(self) -> None:
        self.calls = [None] * len(self.facts.sites)


class Cell(_Entity):
    """A growing set of values. Its flows do not run until something reads it."""

    values: tuple[Any, ...] = ()
    pending: list[Flow] | None = []  # The flows that have not run. None once it has been read.
    readers: list[Flow] | None = None  # The flows to run again when it next grows.
    # For a cell with a declared type: where assigned values wait to be checked against it.
    inbox: Cell | None = None
    sealed: bool = False  # It has one flow, and nothing else can be assigned to it.
    final: bool = False  # It cannot grow, so it need not remember its readers.
    closed: bool = False  # It holds a declared type to which no assignment can add.
    unpublished: bool = False  # It is being computed, or its first values wait for the next round.
    changes: int = 0  # The number of rounds in which it has changed.


@final
class Flow(_Entity):
    """A function that computes values for a cell, with its arguments."""

    compute: Compute
    arguments: tuple[Any, ...]
    cell: Cell | None = None  # None until it runs, and for one that has only effects.
    queued: bool = False
    dependent: bool = False  # It has read a cell that may still grow.


class WrittenType(_Entity):
    """What is known of a type before its type parameters are bound."""

    named: Sequence[Value]  # What its name refers to, if it has one.
    variables: tuple[str, ...]  # The type parameters that it mentions.


@final
@dataclass(slots=True, eq=False, repr=False)
class Slot:
    """A variable or a field, with the cell that holds its values."""

    unit: Unit
    variable: Variable
    owner: ClassValue | None = None
    constants: tuple[Value, ...] | None = None
    cell: Cell | None = None


@final
@dataclass(slots=True, eq=False, repr=False)
class ModuleValue(_Code):
    """A file's top level, or a namespace that may span many files."""

    key: str
    parts: list[tuple[Unit, Namespace]] = field(default_factory=list)
    pooled: dict[str, list[Slot]] | None = None  # A shared namespace's public names.
    meanings: dict[str, tuple[Meaning, ...]] = field(default_factory=dict)


class Base(_Entity):
    """A direct base of a class, with the expression that gives its type arguments."""

    cls: ClassValue
    unit: Unit
    expression: Expression


@final
@dataclass(slots=True, eq=False, repr=False)
class ClassValue(_Code):
    """A class of the repository or the prelude, with the parts that extend or reopen it."""

    unit: Unit
    index: int
    definition: Class
    parts: list[tuple[Unit, Class]] = field(default_factory=list)
    bases: list[Base] | None = None
    external_bases: list[External] = field(default_factory=list)
    lineage: tuple[ClassValue, ...] | None = None
    members: dict[str, Cell] = field(default_factory=dict)
    declared: dict[str, list[Slot]] = field(default_factory=dict)
    identifier: str | None = None  # Its symbol's. A class without a name has none.
    is_interface: bool = field(init=False)
    instance: Instance = field(init=False)  # Of this class or of one below it.
    _subclass: Subclass | None = None

    def __post_init__(self) -> None:
        self.is_interface = self.definition.kind in ("interface", "protocol")
        self.instance = Instance(self)

    @property
    def subclass(self) -> Subclass:
        if self._subclass is None:
            self._subclass = Subclass(self)
        return self._subclass


@final
@dataclass(slots=True, eq=False, repr=False)
class Subclass(_Code):
    """A class, or any class below it."""

    cls: ClassValue
    members: dict[str, Cell] = field(default_factory=dict)


@final
@dataclass(slots=True, eq=False, repr=False)
class Instance:
    """An abstract object: it stands for instances of a class, with these type arguments."""

    cls: ClassValue
    arguments: tuple[Cell, ...] = ()  # What each of the class's type parameters stands for.
    exact: bool = False  # Known not to be of a subclass.
    is_super: bool = False  # Seen through `super`.
    views: dict[ClassValue, Bindings] | None = None
    results: dict[str, Cell] | None = None  # Of the prelude's operators.
    members: dict[str, Cell] = field(default_factory=dict)
    sort: Sort = field(init=False)

    def __post_init__(self) -> None:
        self.sort = Sort.CONTAINER if self.cls.unit.prelude else Sort.OBJECT


@final
@dataclass(slots=True, eq=False, repr=False)
class FunctionValue(_Code):
    """A function or method of the repository or the prelude."""

    unit: Unit
    index: int
    definition: Function
    identifier: str | None = None  # Its symbol's. A function without a name has none.
    intake: Intake | None = None
    returns: Cell | None = None
    passed_back: tuple[str, ...] = ()  # The parameters that `returns` leaves to each caller.
    decorated: Cell | None = None  # The objects that its decorators made of it.


class Intake(_Entity):
    """The parameters and type parameters through which callers affect a function."""

    inlets: dict[str, Inlet]  # By name, without the parameters whose type is fully known.
    variables: tuple[str, ...]  # The type parameters in its signature.


class Inlet(_Entity):
    """A parameter whose type leaves something to learn from its arguments."""

    declared: Expression | None
    variables: tuple[str, ...]  # The type parameters that its type mentions.
    cell: Cell | None  # Where the arguments of all callers meet.


@final
@dataclass(slots=True, eq=False, repr=False)
class Method(_Code):
    """A function together with the object or class that it was taken from."""

    function: FunctionValue
    receiver: Instance
    owner: ClassValue
    override: bool = False  # One of the implementations that the receiver may turn out to have.
    unbound: bool = False  # Taken from the class, so the receiver may be the first argument.


@final
@dataclass(slots=True, eq=False, repr=False)
class FunctionType(_Code):
    """Some function with a declared signature."""

    parameters: tuple[Cell, ...]
    returns: Cell


@final
@dataclass(slots=True, eq=False, repr=False)
class External:
    """Something from beyond the repository. It keeps its name only while the name may matter."""

    sort: ClassVar[Sort] = Sort.EXTERNAL
    name: str
    watched: bool = False  # The name may grow into one that a framework's data describes.
    children: dict[str, External] = field(default_factory=dict)
    described: tuple[rules.Function, ...] = ()  # What calling it returns and calls back.


@final
@dataclass(slots=True, eq=False, repr=False)
class AliasValue(_Code):
    """A type alias."""

    unit: Unit
    alias: Alias


@final
@dataclass(slots=True, eq=False, repr=False)
class TypeVariable(_Code):
    """A type parameter, such as `T`."""

    unit: Unit
    parameter: TypeParameter


class Bindings(_Entity):
    """What type parameters and `Self` stand for, and the cells of the types made under them."""

    variables: dict[str, Cell] = {}
    receiver: Instance | None = None
    cells: dict[int, Cell] = {}
    steps: int = 1  # What unfolding its type adds to the nesting of its variables' cells.
    nesting: int = 0  # Known once it has made a cell.


class Invocation(_Entity):
    """One thing that calling a value runs. All the sites that call the value share it."""

    target: Value
    function: FunctionValue | None = None
    made: Instance | None = None  # The object that calling a class creates.
    is_override: bool = False
    shift: int = 0  # How many leading arguments are the receiver, and so belong to no parameter.


class CallSite(Cell, kw_only=True):
    """A call, as a cell whose values are the invocations that it runs.

    Unlike other cells it does not only grow: a new choice replaces the earlier one.
    """

    unit: Unit
    index: int
    site: Site
    bindings: dict[Invocation, Bindings] | None = None  # Of the invocations that are generic.
    result: Cell | None = None

    @property
    def chosen(self) -> tuple[Invocation, ...]:
        return self.values


Value: TypeAlias = (
    ModuleValue
    | ClassValue
    | Subclass
    | Instance
    | FunctionValue
    | Method
    | FunctionType
    | External
    | AliasValue
    | TypeVariable
)
Meaning: TypeAlias = Slot | ModuleValue | External
"""What a name refers to."""

Evaluate: TypeAlias = Callable[[Unit, Expression | None], Sequence[Value]]
Compute: TypeAlias = Callable[..., Sequence[Any] | None]


def function_of(value: Value) -> FunctionValue | None:
    if type(value) is Method:
        return value.function
    return value if type(value) is FunctionValue else None


def first_parameter(function: FunctionValue) -> str:
    """The name of a function's first parameter, or an empty string."""
    return next((parameter.name for parameter in function.definition.parameters), "")


def place_of(definition: ClassValue | FunctionValue) -> tuple[str, int]:
    """A key to sort by, since the order of a cell's values means nothing."""
    return definition.unit.path, definition.index


def is_standard(value: Value) -> bool:
    """Whether a value is sure to have no members that the repository defines."""
    if type(value) is Instance:
        return value.cls.unit.prelude
    return type(value) is not ClassValue and type(value) is not Subclass
