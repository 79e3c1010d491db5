"""An `Index`, served to coding assistants over the Model Context Protocol."""

from cartographer.mcp.live import LiveIndex
from cartographer.mcp.server import build_server

__all__ = ["LiveIndex", "build_server"]
