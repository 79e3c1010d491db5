"""The keys under which facts bind names.

A key is a name, with a mark where a language lets two kinds of thing share that name.
"""

from collections.abc import Sequence

# The members that run when a class is called and when an instance is, unless a language names them.
CONSTRUCTOR, CALL = "<new>", "<call>"
# The members of a prelude's container that give the variables of a loop over it.
NEXT_ITEM, RANGE_KEY = "nextItem", "rangeKey"
# What a computed key reads, in arrays, records and types with an index signature.
ANY_KEY = "[]"
# The member that holds all of an object literal's values, for a computed key to read.
ANY_ENTRY = "<entry>"

_SPREAD_MARK = "<spread>"
_METHOD_MARK = "()"
_MACRO_MARK = "(())"
_EXPLICIT_MARK = "<>()"
_EXTENSION_MARK = "."
_PLACES_MARK = "@"


def method_key(name: str) -> str:
    """The key of a function, in a language where a field or variable may have the same name."""
    return name + _METHOD_MARK


def macro_key(name: str) -> str:
    """The key of a macro, in a language where a function and a module may have the same name."""
    return name + _MACRO_MARK


def explicit_key(name: str) -> str:
    """The key of a member that only a call through its interface can reach."""
    return name + _EXPLICIT_MARK


def generic_key(name: str, type_parameters: int) -> str:
    """The key of a type, in a language where `List` and `List<T>` are different types."""
    return f"{name}<{',' * (type_parameters - 1)}>" if type_parameters else name


def payload_key(case: str, position: int | str) -> str:
    """The member that a pattern such as `Case(a, b)` reads for one of its positions."""
    return f"{case}.{position}"


def spread_key(position: int) -> str:
    """The key under which an object literal holds another object, whose members it copies."""
    return f"{_SPREAD_MARK}{position}"


def is_spread(key: str) -> bool:
    return key.startswith(_SPREAD_MARK)


def extension_key(key: str) -> str:
    """The second key of an extension function, under which `value.name()` finds it."""
    return _EXTENSION_MARK + key


def constant_key(path: str, places: Sequence[str]) -> str:
    """The module of an import that looks for a constant in each of these namespaces in turn."""
    return path + _PLACES_MARK + " ".join(places)


def split_constant_key(module: str) -> tuple[str, list[str]] | None:
    """The path and the places of a `constant_key`, or None for any other module."""
    path, mark, places = module.partition(_PLACES_MARK)
    return (path, places.split()) if mark else None


def without_method_mark(key: str) -> str:
    return key.removesuffix(_METHOD_MARK).removesuffix(_MACRO_MARK)


def without_macro_mark(key: str) -> str:
    return key.removesuffix(_MACRO_MARK)


def without_marks(key: str) -> str:
    """The name as it is written in the source."""
    return key.rstrip("()<,>")
