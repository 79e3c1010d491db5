"""The small expression form to which every language is lowered.

An expression says where a value comes from, and drops all else. `None` stands for a value that
nothing is known about. The same forms spell types: there a class stands for its instances.
Scopes, sites and imports are referred to by their index in the file's `Facts`.
"""

from __future__ import annotations

from typing import TypeAlias, final

from msgspec import Struct

from cartographer.records.keys import without_marks

ANY_POSITION = -1


class Form(Struct, frozen=True, array_like=True, gc=False, tag_field="form"):
    """The base of every kind of expression."""


@final
class Name(Form, tag=0, frozen=True):
    """A name, looked up from a scope outwards."""

    name: str
    scope: int


@final
class Attribute(Form, tag=1, frozen=True):
    """A member of an object, class or module."""

    of: Expression | None
    name: str


@final
class Result(Form, tag=2, frozen=True):
    """What a call site returns."""

    site: int


@final
class Defined(Form, tag=3, frozen=True):
    """The function, class, object literal or namespace that a scope defines."""

    scope: int


@final
class Imported(Form, tag=4, frozen=True):
    """What one of the file's imports names."""

    index: int


@final
class Receiver(Form, tag=5, frozen=True):
    """`self` or `this` in a class's scope. As a type it is `Self`."""

    scope: int


@final
class Super(Form, tag=6, frozen=True):
    """The receiver, with members looked up after this class."""

    scope: int


@final
class ClassOf(Form, tag=7, frozen=True):
    """The class of a value. As a type it is a class itself, as in `type[Node]`."""

    of: Expression | None


@final
class Either(Form, tag=8, frozen=True):
    """Any one of several values. As a type it is a union."""

    options: tuple[Expression, ...]


@final
class Text(Form, tag=9, frozen=True):
    """A string literal, without its quotes and escapes."""

    text: str


@final
class Container(Form, tag=10, frozen=True):
    """A new instance of a prelude class, with the contents for each of its type parameters."""

    kind: str
    contents: tuple[Expression | None, ...]


@final
class Tuple(Form, tag=11, frozen=True):
    """Values or types by position. Its members are those of the prelude's class `tuple`."""

    items: tuple[Expression | None, ...]


@final
class Part(Form, tag=12, frozen=True):
    """One position of a tuple or a literal list, or with `ANY_POSITION` any element."""

    of: Expression
    position: int


@final
class Matching(Form, tag=13, frozen=True):
    """Every member whose name starts with a prefix: what a computed name may pick."""

    of: Expression
    prefix: str


@final
class Await(Form, tag=14, frozen=True):
    """The member `awaited` of a prelude class, or else the value itself."""

    of: Expression


@final
class Typed(Form, tag=15, frozen=True):
    """A value of a stated type: a cast, a literal, or `of` after a type test."""

    type: Expression | None
    of: Expression | None = None


@final
class Applied(Form, tag=16, frozen=True):
    """A generic type with its arguments."""

    of: Expression | None
    arguments: tuple[Expression | None, ...]


@final
class Signature(Form, tag=17, frozen=True):
    """The type of a function."""

    parameters: tuple[Expression | None, ...]
    returns: Expression | None


@final
class Alias(Form, tag=18, frozen=True):
    """The value of a name that stands for a type."""

    type: Expression | None
    parameters: tuple[str, ...] = ()


@final
class TypeParameter(Form, tag=19, frozen=True):
    """The value of a name such as `T`."""

    name: str
    bound: Expression | None = None


@final
class Scalar(Form, tag=20, frozen=True):
    """A number, a boolean or null, as it is written. It has no members."""

    text: str


@final
class Join(Form, tag=21, frozen=True):
    """Concatenation or interpolation. If no part is a literal, it may be a sum instead."""

    parts: tuple[Expression | None, ...]
    operator: Expression | None = None  # The result of `+`, where classes can define it.


@final
class Collection(Form, tag=22, frozen=True):
    """A list or dictionary literal, in order. It is a new instance of the prelude class `kind`."""

    kind: str
    items: tuple[Expression | None, ...]
    keys: tuple[Expression | None, ...] = ()  # One for each item, or none at all.


Expression: TypeAlias = (
    Name
    | Attribute
    | Result
    | Defined
    | Imported
    | Receiver
    | Super
    | ClassOf
    | Either
    | Text
    | Container
    | Tuple
    | Part
    | Matching
    | Await
    | Typed
    | Applied
    | Signature
    | Alias
    | TypeParameter
    | Scalar
    | Join
    | Collection
)


def either(*options: Expression | None) -> Expression | None:
    """The simplest expression for a value that may be any of these."""
    if len(options) == 1:
        return options[0]
    known: dict[Expression, None] = {}
    for option in options:
        if type(option) is Either:
            known.update(dict.fromkeys(option.options))
        elif option is not None:
            known[option] = None
    return Either(tuple(known)) if len(known) > 1 else next(iter(known), None)


def last_name(expression: Expression | None) -> str:
    """The final word of `name`, `a.name` or `a.name[T]`."""
    if type(expression) is Attribute or type(expression) is Name:
        return expression.name
    return last_name(expression.of) if type(expression) is Applied else ""


def plain_name(expression: Expression | None) -> str:
    """`last_name`, as it is written in the source."""
    if type(expression) is Attribute or type(expression) is Name:
        return without_marks(expression.name)
    return plain_name(expression.of) if type(expression) is Applied else ""
