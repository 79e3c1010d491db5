"""Valid Ruby that the grammar rejects."""

_HEADER = r" *def [\w.]+[?!]?(?:\(.*?\))?"
_CALL_WITHOUT_BRACKETS = r"""[a-z_][\w.]*[?!]? [\w"':@][^#\n]*(?:#\{[^#\n]*)*(?<!,)"""

REPAIRS = (
    # A symbol for one of the special globals, such as `:$'`.
    (r""":\$[~*$?!@/\\;,.=:<>&`'"+]""", ":$a"),
    # An endless method, such as `def greet = puts "Hello"`.
    (rf"^({_HEADER}) = ({_CALL_WITHOUT_BRACKETS})$", r"\1; \2; end"),
)
