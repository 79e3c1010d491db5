"""The picture as a Mermaid flowchart."""

import re

from cartographer.records.map import MapData
from cartographer.rendering.picture.order import arrange
from cartographer.rendering.picture.plan import Node, plan
from cartographer.rendering.prose import one_line

_COLUMNS = 4
_CORE_FILES = 2
# Gitea draws no diagram of more than 5,000 characters.
_LONGEST_LABEL = 32
_PATH_STYLE = "stroke:#d2562b,stroke-width:3px"


def flowchart(data: MapData) -> str:
    chosen = plan(data, _COLUMNS)
    grid = arrange(chosen)
    # Areas get made-up ids, since a name such as `end` or `click` is a word of Mermaid's own.
    ids = {name: f"a{n}" for n, name in enumerate(name for row in chosen.rows for name in row)}
    lines = [f"{id}{_shape(chosen.nodes[name])}" for name, id in ids.items()]
    lines += [
        f"{ids[arrow.source]} {'==>' if arrow.on_path else '-->'} {ids[arrow.target]}"
        for arrow in grid.routes
    ]
    if on_path := [str(index) for index, arrow in enumerate(grid.routes) if arrow.on_path]:
        lines.append(f"linkStyle {','.join(on_path)} {_PATH_STYLE}")
    return "\n  ".join(["flowchart TD", *lines])


def _shape(node: Node) -> str:
    lines = [_label(node.area.name), *(f"◆ {_label(f)}" for f in node.core_files[:_CORE_FILES])]
    label = "<br>".join(lines)
    return f'(["{label}"])' if node.is_entry else f'["{label}"]'


def _label(text: str) -> str:
    text = one_line(text)
    if len(text) > _LONGEST_LABEL:
        text = "…" + text[1 - _LONGEST_LABEL :]
    # Labels are read as Markdown and as HTML, so all punctuation that could mark up is an entity.
    risky = r"[^\w /.,…-]|(?<![^\W_])_|_(?![^\W_])|^-|\.(?= )"
    return re.sub(risky, lambda match: f"#{ord(match[0])};", text) or " "
