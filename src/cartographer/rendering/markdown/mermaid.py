"""The pictures as Mermaid flowcharts, and a data path as a sequence diagram."""

import re
import textwrap

from cartographer.rendering.picture.order import arrange
from cartographer.rendering.picture.plan import Node, Plan, Shape, step_ranges
from cartographer.rendering.prose import one_line
from cartographer.rendering.sequence import Sequence

COLUMNS = 4
_CORE_FILES = 2
# Gitea draws no diagram of more than 5,000 characters.
_LONGEST_LABEL = 48
_PATH_STYLE = "stroke:#d2562b,stroke-width:3px"
_ROUNDED = '(["{}"])'
_SHAPES: dict[Shape, str] = {"client": _ROUNDED, "store": '[("{}")]', "queue": '[["{}"]]'}


def flowchart(plan: Plan) -> str:
    grid = arrange(plan)
    # Boxes get made-up ids, since a name such as `end` or `click` is a word of Mermaid's own.
    ids = {key: f"a{n}" for n, key in enumerate(key for row in plan.rows for key in row)}
    lines = [f"{id}{_box(plan.nodes[key])}" for key, id in ids.items()]
    for arrow in grid.routes:
        line = "==>" if arrow.on_path else "-.->" if plan.nodes[arrow.target].is_optional else "-->"
        caption = f'|"{label(arrow.label)}"|' if arrow.label else ""
        lines.append(f"{ids[arrow.source]} {line}{caption} {ids[arrow.target]}")
    if on_path := [str(index) for index, arrow in enumerate(grid.routes) if arrow.on_path]:
        lines.append(f"linkStyle {','.join(on_path)} {_PATH_STYLE}")
    return _fenced("flowchart TD", lines)


def sequence_diagram(sequence: Sequence) -> str:
    ids = {lane: f"p{n}" for n, lane in enumerate(sequence.lanes)}
    lines = [f"participant {id} as {label(lane.title)}" for lane, id in ids.items()]
    for message in sequence.messages:
        words = [step_ranges(message.steps)[0], "·", message.verb, label(message.subject)]
        text = " ".join(filter(None, words))
        source, target = ids[message.source], ids[message.target]
        lines.append(
            f"{source}->>{target}: {text}" if message.verb else f"Note over {target}: {text}"
        )
    return _fenced("sequenceDiagram", lines)


def _fenced(kind: str, lines: list[str]) -> str:
    return "\n  ".join([f"```mermaid\n{kind}", *lines]) + "\n```"


def _box(node: Node) -> str:
    lines = [label(node.title), *(f"◆ {label(f)}" for f in node.core_files[:_CORE_FILES])]
    if node.is_optional:
        lines += map(label, textwrap.wrap(node.note, _LONGEST_LABEL))
    shape = _ROUNDED if node.is_entry else _SHAPES.get(node.shape, '["{}"]')
    return shape.format("<br>".join(lines))


def label(text: str) -> str:
    text = one_line(text)
    if len(text) > _LONGEST_LABEL:
        text = "…" + text[1 - _LONGEST_LABEL :]
    # Labels are read as Markdown and as HTML, so all punctuation that could mark up is an entity.
    risky = r"[^\w /.,…-]|(?<![^\W_])_|_(?![^\W_])|^-|\.(?= )"
    return re.sub(risky, lambda match: f"#{ord(match[0])};", text) or " "
