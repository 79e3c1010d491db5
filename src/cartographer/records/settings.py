"""What to map. These are the only things that a repository's own settings may choose."""

from msgspec import Struct


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    include: tuple[str, ...] = ()  # Patterns as in .gitignore. Matches count as own source.
    exclude: tuple[str, ...] = ()
    focus: str = ""
    entrypoints: tuple[str, ...] = ()  # `path` or `path::Symbol.name`.
    language: str = "en"
    notes: str = ""  # A Markdown file of maintainers' notes, for the model.
    journeys: tuple[str, ...] = ()  # Routes, commands or symbols whose paths come first.
