"""A file's code without its layout and comments, for telling an edit from a reformatting."""

from typing import NamedTuple


class Token(NamedTuple):
    line: int  # A decorator's tokens have the line of what they decorate.
    text: str
    # These two place it in the syntax, so that indenting a Python statement is an edit.
    parent: str = ""
    depth: int = 0
    is_import: bool = False
