"""Routes that a configuration file declares, apart from the code that handles them."""

from msgspec import Struct


class DeclaredRoute(Struct, frozen=True):
    name: str
    path: str
    methods: tuple[str, ...]
    handler: str  # `Class.method`.
    folder: str  # The likeliest end of the path of the class's folder.
    file: str = ""  # Where it is declared.


class FolderPrefix(Struct, frozen=True):
    """What goes before the routes that the code in a folder or a file declares."""

    place: str
    path: str
    name: str


class Routing(Struct, frozen=True):
    framework: str
    routes: list[DeclaredRoute]
    prefixes: list[FolderPrefix]
