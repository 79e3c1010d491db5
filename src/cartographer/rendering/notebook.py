"""The page as a notebook shows it."""

from html import escape

# The frame has no origin, so that the page and the notebook cannot reach into each other.
_SANDBOX = "allow-scripts allow-popups allow-popups-to-escape-sandbox"
_STYLE = "width: 100%; height: 760px; border: 1px solid #8884; border-radius: 6px"


def notebook_frame(page: str) -> str:
    """An inline frame that holds a rendered page, and keeps its styles away from the notebook's."""
    return (
        f'<iframe title="cartographer" sandbox="{_SANDBOX}" style="{_STYLE}" '
        f'srcdoc="{escape(page)}"></iframe>'
    )
