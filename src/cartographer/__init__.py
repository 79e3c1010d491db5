"""An onboarding map for any repository.

    onboarding = cartographer.map_repo("./repo")
    onboarding.write("map.html")

The API is imported when it is first used, so that importing this package costs nothing.
"""

from cartographer.errors import (
    CartographerError,
    ModelError,
    NoSourceError,
    OutputError,
    SettingsError,
    TargetError,
    UsageError,
)
from cartographer.version import __version__

TYPE_CHECKING = False  # Importing `typing` would take longer than all the rest.

if TYPE_CHECKING:
    from cartographer.api import (
        Diff,
        Draft,
        Explanation,
        Index,
        Map,
        Model,
        ModelAnswer,
        NarrationError,
        Places,
        Proposal,
        Route,
        Routes,
        Usage,
        diff_repo,
        index_repo,
        map_repo,
    )

__all__ = [
    "CartographerError",
    "Diff",
    "Draft",
    "Explanation",
    "Index",
    "Map",
    "Model",
    "ModelAnswer",
    "ModelError",
    "NarrationError",
    "NoSourceError",
    "OutputError",
    "Places",
    "Proposal",
    "Route",
    "Routes",
    "SettingsError",
    "TargetError",
    "Usage",
    "UsageError",
    "__version__",
    "diff_repo",
    "index_repo",
    "map_repo",
]

if not TYPE_CHECKING:  # A type checker would take this to mean that every name exists.

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from cartographer import api

        return getattr(api, name)

    def __dir__():
        return __all__
