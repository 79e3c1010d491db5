"""Valid Ruby that the grammar rejects."""

from collections.abc import Sequence

from cartographer.languages.lowering.repairs import Repair

_HEADER = r" *def [\w.]+[?!]?(?:\(.*?\))?"
_CALL_WITHOUT_BRACKETS = r"""[a-z_][\w.]*[?!]? [\w"':@][^#\n]*(?:#\{[^#\n]*)*(?<!,)"""

REPAIRS: Sequence[Repair] = (
    # A symbol for one of the special globals, such as `:$'`.
    (r"""(:\$[~*$?!@/\\;,.=:<>&`'"+])""", ":$a"),
    # An endless method, such as `def greet = puts "Hello"`.
    (rf"^{_HEADER}( = {_CALL_WITHOUT_BRACKETS})$", lambda body: f";{body[2:]}; end"),
)
