"""What a language tells the other stages: how modules are found, and what manifests declare."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from cartographer.records.files import Problem
from cartographer.records.keys import CALL, CONSTRUCTOR

EntryKind = Literal["program", "application", "routes", "commands", "worker", "api"]

Purpose = Literal["needs", "configure", "install", "build", "migrate", "run", "test"]
"""What a command is for, in the order in which a newcomer types them."""


class Command(Struct, frozen=True):
    """A shell command that the repository itself supports, and the file that shows it."""

    purpose: Purpose
    command: str
    file: str
    line: int = 1


class Launcher(Struct, frozen=True):
    """An entry point that a manifest or a file's place declares."""

    kind: EntryKind
    name: str  # What a user types or requests: `pip`, `python -m pip`, `GET /users`.
    module: str  # A key as `Layout.locate` returns it.
    attribute: str = ""  # Dotted. Empty for the module itself.
    manifest: str = ""  # The declaring file. Empty for a convention, such as `__main__.py`.
    detail: str = ""  # What the manifest declares it as, if that is no command.


class Package(Struct, frozen=True):
    """One unit that is built or published, as its manifest describes it."""

    name: str
    folder: str  # Empty for the root.
    manifest: str  # Empty where there is none.
    language: str
    description: str = ""
    launchers: tuple[Launcher, ...] = ()
    public_modules: tuple[str, ...] = ()  # Keys of the modules that users import, the main first.
    commands: tuple[Command, ...] = ()
    # Runs one test file. It may use {path}, {folder}, {stem} and {dotted}, relative to `folder`.
    test_one: str = ""
    # Words, each with what takes its place for a test that has the word in its path or its text.
    test_one_if: tuple[tuple[str, str], ...] = ()


class Layout:
    """One language's view of one repository. Each language subclasses it.

    A module is known by its key. A file's key is its path. A namespace that many files share has
    the key that `namespace` gives it, which must not be the path of a file.
    """

    packages: Sequence[Package] = ()
    problems: Sequence[Problem] = ()

    # How members are ordered among several bases.
    member_order: Literal["linearized", "breadth-first"] = "breadth-first"
    # Whether a method sees its class's members without naming the receiver.
    implicit_receiver: bool = False
    # Whether functions of one name coexist and are chosen by their arguments.
    overloads: bool = False
    # Whether a call must spell the labels of a function's parameters.
    argument_labels: bool = False
    # Whether code commonly adds methods to types from outside, and calls them on library values.
    extends_external_types: bool = False
    # Whether a subclass's method replaces its base's. Interfaces always dispatch.
    virtual_methods: bool = True
    # Whether a method fits a protocol only if its parameters and result have the very same types.
    exact_signatures: bool = False
    # Whether using a name that another file defines counts as importing that file.
    imports_by_use: bool = False
    # The members that run when a class is called, and the one that runs when an instance is.
    constructors: Sequence[str] = (CONSTRUCTOR,)
    call_method: str = CALL
    # The static method that runs in place of a constructor when a class is called without `new`.
    factory_method: str = ""
    # How the receiver is spelt, and the type of a string literal.
    receiver_name: str = "this"
    text_type: str = "String"
    # The members of an object that rules read as a text, such as a URL, which give that text.
    text_members: tuple[str, ...] = ()
    # Prefixes of the outside modules whose names the prelude stands in for.
    standard_modules: tuple[str, ...] = ()
    # The outside objects through which files share values, as in `window.api = new Api()`.
    global_objects: tuple[str, ...] = ()

    def locate(self, importer: str, module: str) -> str | None:
        """The key of the module that a file imports, or None if it is outside the repository."""
        raise NotImplementedError

    def external_name(self, module: str, member: str) -> str:
        """The name by which rules know a member of a module that is outside the repository."""
        return f"{module}.{member}"

    def child(self, key: str, name: str) -> str | None:
        """The key of a module's submodule."""
        return None

    def namespace(self, path: str, declared: str) -> str:
        """The key of the namespace that a file adds to when it declares this name."""
        return declared

    def implicit_imports(self, path: str) -> Sequence[str]:
        """The modules whose members a file sees without importing them."""
        return ()

    def launched_by(self, command: Sequence[str], folder: str) -> Iterable[Launcher]:
        """What a command that is run in a folder starts, by this language's own tools."""
        return ()

    def setting(self, path: str, key: str) -> str | None:
        """The value that the settings files of a file's program give a key by default."""
        return None

    def place_in_project(self, path: str, dependency: str) -> str | None:
        """A file's path from its project's folder, if that project uses the dependency."""
        return None

    def read(self, path: str) -> str:
        """The text of a file that code names, such as a component's template, or else nothing."""
        return ""

    def accepts(self, parameter: str, argument: str) -> bool:
        """Whether an argument of one outside type converts to a parameter of another."""
        return False

    def expects_locally(self, importer: str, module: str) -> bool:
        """Whether an import that was not located should have been, and so counts as unresolved."""
        return module.startswith(".")
