"""Rails: what its macros declare, and the routes that its router draws."""

from cartographer.system.plugins.rails.macros import amend
from cartographer.system.plugins.rails.routes import find

__all__ = ["amend", "find"]
