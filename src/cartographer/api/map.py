"""`Map`: the answers about a repository, and the ways to write them down."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

from msgspec.structs import astuple, replace

from cartographer import rendering
from cartographer.agent import Usage
from cartographer.api.memo import Memo
from cartographer.api.options import StrPath
from cartographer.api.origin import Origin
from cartographer.api.outputs import Output
from cartographer.api.pipeline import Pipeline
from cartographer.errors import ModelError
from cartographer.records.current_code import CurrentCode
from cartographer.records.map import MapData
from cartographer.sources.names import as_text
from cartographer.storage import Cache, fingerprint, key_of


class Map(MapData, frozen=True, dict=True):
    """An immutable map, whose attributes are the fields of its JSON.

    Where a method takes `link`, that is a URL template with `{path}` and `{line}`. A `budget` is
    the most tokens that Markdown may take.
    """

    def __repr__(self) -> str:
        return f"<Map of {self.project.name or 'a repository'}: {self.project.files:,} files>"

    @staticmethod
    def from_json(text: str) -> "Map":
        """Read back what `to_json` or a `.json` output holds."""
        return Map(*astuple(rendering.read_json(text)))

    def to_json(self) -> str:
        return self._render("json", root=".")

    def to_markdown(self, *, link: str = "", budget: int | None = None) -> str:
        """Markdown whose links are right for a file in the repository's root."""
        return self._render("markdown", root=self._origin.root_from(), link=link, budget=budget)

    def to_html(self, *, link: str = "") -> str:
        """One self-contained page."""
        return self._render("html", root=self._origin.root_from(), link=link)

    def write(
        self, path: StrPath, *, link: str = "", budget: int | None = None, force: bool = False
    ) -> None:
        """Write the format that the suffix names: .html, .md, .json or .tour.

        In Markdown, only the region between cartographer's markers is replaced. Any other file
        that cartographer did not write is replaced only with `force`.
        """
        output = Output(path, self._origin.root)
        output.ensure_writable(force=force)
        root = self._origin.root_from(output.base)
        output.write(self._render(output.format, root, link, budget, nested=output.is_nested))

    def check(self, path: StrPath) -> list[str]:
        """What the map in a file says that is no longer true, or lacks: empty if it is current."""
        written = Output(path, self._origin.root).written_map()
        if written is None:
            return ["it does not exist"]
        return rendering.differences(written, self, self._current_code)

    def _repr_html_(self) -> str:
        return rendering.notebook_frame(self._render("html", root=None))

    # These are not fields, because how a map was made is no part of its JSON or its equality.
    @cached_property
    def usage(self) -> Usage | None:
        """What the narration took, if a model was named."""
        return None

    @cached_property
    def _origin(self) -> Origin:
        return Origin()

    @cached_property
    def _storage(self) -> Path | None:
        return None

    @cached_property
    def _current_code(self) -> Callable[[], CurrentCode] | None:
        return None

    def _render(
        self,
        format: rendering.Format,
        root: str | None,
        link: str = "",
        budget: int | None = None,
        *,
        nested: bool = False,
    ) -> str:
        origin = self._origin
        # Asking git takes time, so it is done only for an output that will link to the remote.
        links_to_remote = not link and (format == "html" or root is None)
        remote = origin.remote() if links_to_remote else None
        options = rendering.Options(
            root=root, remote=remote, link=as_text(link), budget=budget, nested=nested
        )

        def render() -> str:
            compared = origin.with_differences(remote, self) if remote else None
            return rendering.render(self, format, replace(options, remote=compared))

        # Loading Jinja and Pygments, or fitting a budget, takes as long as the rest of a warm run.
        is_slow = format == "html" or budget is not None
        if not is_slow or origin.tree is None:
            return render()
        with Cache(self._storage) as cache:
            inputs = key_of(fingerprint(), self, format, options)
            return Memo(cache, origin.tree).recall(str, inputs, render)


class NarrationError(ModelError):
    """The endpoint failed. `map` is whole, and has the passages that were finished by then."""

    def __init__(self, cause: str, onboarding: Map) -> None:
        super().__init__(cause)
        self.map = onboarding


def map_of(pipeline: Pipeline, data: MapData, usage: Usage | None = None) -> Map:
    onboarding = Map(*astuple(data))
    vars(onboarding).update(
        usage=usage, _origin=pipeline.repository.origin(pipeline.tree), _storage=pipeline.storage
    )
    # Holding the pipeline would keep a clone on disk for as long as the map lives.
    if not pipeline.repository.is_clone:
        vars(onboarding).update(_current_code=partial(_current_code, pipeline))
    return onboarding


def _current_code(pipeline: Pipeline) -> CurrentCode:
    from cartographer.analysis.current_code import current_code

    return current_code(pipeline.knowledge.codebase)
