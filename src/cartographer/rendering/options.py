"""What the caller knows about an output that the map's data does not."""

from msgspec import Struct

from cartographer.errors import UsageError


class Remote(Struct, frozen=True):
    """The repository on its git host."""

    url: str  # In any form that git accepts.
    commit: str  # The one that was mapped.
    pushed: str  # That commit or its nearest ancestor on the host. Empty if none is known to be.
    folder: str = ""  # Where the mapped root lies inside the repository.
    differing: tuple[str, ...] = ()  # Files that are not as the linked commit has them.

    @property
    def linked_commit(self) -> str:
        return self.pushed or self.commit


class Options(Struct, frozen=True, kw_only=True):
    # The path to the root from the output's folder or a tour's workspace: `..` for docs/map.md.
    # None if the repository will not be on the reader's disk, as with a temporary clone.
    root: str | None = "."
    remote: Remote | None = None
    link: str = ""  # A URL with `{path}` and perhaps `{line}`. It wins over `root` and `remote`.
    budget: int | None = None  # The most tokens that Markdown may take.
    nested: bool = False  # Markdown goes inside another document, so it takes no top heading.

    def __post_init__(self) -> None:
        if self.link and "{path}" not in self.link:
            raise UsageError("a link template needs {path}, as in https://host/{path}#L{line}")
        if self.budget is not None and self.budget <= 0:
            raise UsageError(f"a budget must be a positive number of tokens, not {self.budget}")
