"""One file as language-neutral facts: scopes, the names bound in them, and call sites.

The order of statements is dropped, so a variable stands for all that is ever assigned to it.
"""

from typing import Literal, TypeAlias, final

from msgspec import Struct, field

from cartographer.records.expressions import Expression
from cartographer.records.graph import Arm, Guard
from cartographer.records.layout import EntryKind

NO_SCOPE = -1
# The keyword of a block that follows a call, and the name of the parameter that takes it.
BLOCK = "&"

ClassKind = Literal[
    "class",
    "interface",  # Implemented by the classes that name it.
    "protocol",  # Implemented by every class that has its methods.
    "object",  # A literal or singleton, whose name stands for its one instance.
    "extension",  # Only adds members and bases to the class in `extends`.
]
FunctionKind = Literal["function", "method", "static", "constructor", "getter", "setter"]
SiteKind = Literal["call", "new", "operator", "decorator"]


class _Fact(Struct, array_like=True, omit_defaults=True, eq=False, gc=False):
    pass


class Variable(_Fact):
    """A name in a scope: a definition, import, variable, field or parameter."""

    values: list[Expression]
    declared: Expression | None = None
    private: bool = False  # Hidden from wildcards and from the other files of its namespace.
    late: bool = False  # Set only on instances, so it does not hide a base's member.
    fallback: bool = False  # Hidden by a namesake in another part of the same class.
    line: int = 0  # Known for a field, and in some languages for a module's variable.
    decorators: tuple[int, ...] = ()  # The sites of a field's or parameter's annotations.
    # Only the files that include this one see it, and there it hides namesakes, as a macro does.
    needs_include: bool = False


class Block(_Fact, tag=0):
    """A scope that only holds names."""

    parent: int
    variables: dict[str, Variable]


@final
class Namespace(Block, tag=1):
    """A file's top level, which is scope 0, or a namespace or module inside it."""

    shared: str | None = None  # The declared name under which files pool their public names.
    wildcards: list[Expression] = []  # Modules or classes whose members are visible here.
    reexports: list[Expression] = []  # Modules whose members are also this one's.
    exported: list[str] | None = None  # The only names that a wildcard takes, if they are listed.
    doc: str = ""


class Definition(Block):
    """The scope of a class or a function."""

    name: str  # Empty for an anonymous one, whose calls count as those of the code around it.
    line: int
    end_line: int
    doc: str = ""
    public: bool = True
    abstract: bool = False
    test: bool = False
    decorators: list[int] = []  # Sites.
    digest: str = ""  # Of its text. The worker adds it after lowering.


@final
class Class(Definition, tag=2):
    """A class or the like, whose variables are its members.

    Without a constructor, its arguments go to its fields.
    """

    kind: ClassKind = "class"
    bases: list[Expression] = []
    type_parameters: list[str] = []
    extends: Expression | None = None
    # Open classes with one qualified name are one class, as partial and reopened classes are.
    open: bool = False
    # Types whose members it may use without being a subtype, as a trait does its self type's.
    requires: list[Expression] = []


class Parameter(_Fact):
    """A function's parameter. Its type and default are in the variable of the same name."""

    name: str
    optional: bool = False
    variadic: bool = False
    # What a caller must write before the argument, where labels are part of a function's name.
    label: str | None = None


@final
class Function(Definition, tag=3):
    """A function, method or lambda. Its variables include its parameters."""

    kind: FunctionKind = "function"
    parameters: list[Parameter] = []  # Without the receiver.
    returns: Variable = field(default_factory=lambda: Variable([]))
    # Called through its class, it takes the receiver first, as in `Base.method(self)`.
    explicit_receiver: bool = False
    final: bool = False  # A subclass's method of the same name does not replace it.
    # For an extension function, its variable that holds the receiver. It is not in `parameters`.
    extends: str = ""


Scope: TypeAlias = Block | Namespace | Class | Function


class Site(_Fact):
    """A call. Sites are listed in the order they run, so arguments come before their call."""

    callee: Expression | None
    arguments: list[Expression | None]
    line: int
    scope: int
    guard: Guard = "always"
    kind: SiteKind = "call"
    returned: bool = False
    keywords: dict[str, Expression | None] | None = None
    spread: bool = False  # More arguments follow, in an unknown number.
    type_arguments: list[Expression | None] | None = None
    rest: Expression | None = None  # The sequence that is spread after the other arguments.
    also_returns: Expression | None = None  # What a framework or the context says it gives.


class Mention(_Fact):
    """A name or attribute used without being called. It may be a property, type or function."""

    expression: Expression
    line: int
    scope: int
    assigned: bool = False


class Store(_Fact):
    """`of.name = value`, where the lowering cannot tell what `of` is."""

    of: Expression
    name: str
    value: Expression


class ImportFact(_Fact):
    module: str  # As `Layout.locate` takes it.
    member: str  # Empty for the module itself.
    line: int
    type_only: bool = False
    implied: bool = False  # Bound only as a step towards another import, so it is no edge.
    conditional: bool = False  # Some builds leave it out.
    guessed: bool = False  # A string may spell it, so it counts only if its member exists.


class Mark(_Fact):
    """Code that starts a program by the language's conventions, such as `main`."""

    kind: EntryKind
    scope: int
    line: int
    detail: str


class Facts(_Fact):
    """Everything that the linker knows of one file."""

    scopes: list[Scope]
    sites: list[Site] = []
    mentions: list[Mention] = []
    stores: list[Store] = []
    imports: list[ImportFact] = []
    marks: list[Mark] = []
    has_errors: bool = False
    faults: list[str] = []  # Each node that its handler failed on, and that is left out.
    arms: list[Arm] = []
