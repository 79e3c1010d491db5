"""What the caller knows about an output that the map's data does not."""

from msgspec import Struct

from cartographer.errors import UsageError


class Options(Struct, frozen=True, kw_only=True):
    # The way from the output's folder to the repository's root, with `/`: `..` for docs/map.md.
    # None if the repository will not be on the reader's disk, as with a temporary clone.
    root: str | None = "."
    remote: str = ""  # The git remote's URL, in any form that git accepts.
    remote_folder: str = ""  # Where the mapped root lies inside the remote repository.
    link: str = ""  # A URL with `{path}` and perhaps `{line}`. It wins over `root` and `remote`.
    budget: int | None = None  # The most tokens that Markdown may take.
    nested: bool = False  # Markdown goes inside another document, so it takes no top heading.

    def __post_init__(self) -> None:
        if self.link and "{path}" not in self.link:
            raise UsageError("a link template needs {path}, as in https://host/{path}#L{line}")
        if self.budget is not None and self.budget <= 0:
            raise UsageError(f"a budget must be a positive number of tokens, not {self.budget}")
