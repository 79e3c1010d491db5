"""A notebook's code, placed on the lines where the notebook's file has it."""

import re

import msgspec

# Cell magics whose body is still Python.
_PYTHON_MAGICS = ("%%time", "%%capture", "%%prun")
_MAGIC = re.compile(r"^(\s*)(?:[\w, ]+=\s*)?[%!?].*|^[\w.]+\?+$")


class _Cell(msgspec.Struct):
    cell_type: str = ""
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell] = []


def code_of(notebook: str) -> str:
    """Python source for the code cells. Prose, magics and saved outputs are left out."""
    try:
        cells = msgspec.json.decode(notebook, type=_Notebook).cells
    except msgspec.DecodeError:
        return "("  # Reported like any other file with a syntax error.
    lines: list[str] = []
    starts = re.finditer(r'^ *"source": \[', notebook, re.MULTILINE)
    row = position = 0
    for cell in cells:
        if isinstance(cell.source, list) and (start := next(starts, None)):
            row += notebook.count("\n", position, start.start())
            position = start.start()
            lines += [""] * (row + 1 - len(lines))
        code = "".join(cell.source)
        is_python = not code.startswith("%%") or code.startswith(_PYTHON_MAGICS)
        if cell.cell_type == "code" and is_python:
            lines += (_MAGIC.sub(r"\1pass", line) for line in code.splitlines())
    return "\n".join(lines) + "\n"
