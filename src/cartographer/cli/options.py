"""Options that several commands take. Their values are the API's keyword arguments."""

from collections.abc import Callable
from typing import TypeVar

import click

_Function = TypeVar("_Function", bound=Callable[..., object])

repo_option = click.option(
    "-C", "repo", metavar="REPO", default=".", help="A folder or a git URL.  [default: .]"
)

language_option = click.option(
    "--language", metavar="CODE", help="The language of cartographer's own words: en or zh."
)

_INDEX_OPTIONS = (
    click.option(
        "--include",
        metavar="PATTERN",
        multiple=True,
        help="Count matching files as the project's own source. Patterns are as in .gitignore.",
    ),
    click.option("--exclude", metavar="PATTERN", multiple=True, help="Leave matching files out."),
    click.option(
        "-j", "--jobs", metavar="N", type=int, help="Worker processes.  [default: one a processor]"
    ),
    click.option(
        "--no-cache",
        "cache",
        is_flag=True,
        flag_value=False,
        default=True,
        help="Neither read nor write the cache.",
    ),
)


def index_options(function: _Function) -> _Function:
    """The options of every command that reads a repository."""
    for option in reversed(_INDEX_OPTIONS):
        function = option(function)
    return function
