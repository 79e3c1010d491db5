"""The options and the output that `where`, `explain`, `trace` and `routes` share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

import cartographer
from cartographer.cli.options import index_options, language_option, repo_option
from cartographer.cli.progress import showing_progress
from cartographer.cli.streams import emit

if TYPE_CHECKING:
    from cartographer import Explanation, Index, Places, Route, Routes

_Answer = TypeVar("_Answer", bound="Places | Explanation | Route | Routes")

_OPTIONS = (
    repo_option,
    click.option("--json", "as_json", is_flag=True, help="Print JSON."),
    click.option("--source", is_flag=True, help="Show excerpts of the code."),
    language_option,
)


def query_options(function: Callable[..., None]) -> Callable[..., None]:
    function = index_options(function)
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def answer(
    query: "Callable[[Index], _Answer]",
    repo: str,
    as_json: bool,
    source: bool,
    **options: Any,
) -> _Answer:
    with showing_progress() as progress:
        found = query(cartographer.index_repo(repo, progress=progress, **options))
    emit(found.to_json() if as_json else found.to_text(source=source))
    return found
