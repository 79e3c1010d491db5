"""Valid Go that the grammar rejects."""

_TYPE = r"[*\s]*(?:\[|<-|(?:map|chan|func|struct|interface)\b|[^\W\d][\w.]*(?:\[[^()]*\])?\s*\))"

REPAIRS = (
    # Since Go 1.26 `new` takes a value. Without the word, that value is left in brackets.
    (rf"(?<![\w.])(?<!func )(new)(?=\((?!{_TYPE}))", ""),
    # A method's own type parameters.
    (r"^func \([^()\n]*\) \w+(\[.*?\])\(", ""),
)
