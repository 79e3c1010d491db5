"""Valid Rust that the grammar rejects."""

_ATTRIBUTE = r"#\[[^\[\]\n]*\]"

REPAIRS = (
    # Items in an `unsafe extern` block say whether they are safe.
    (r"\b(safe (?=fn |static )|unsafe (?=static ))", ""),
    # The grammar takes these macros' names for keywords.
    (r"\b()(?:try|str)!\s*[(\[{]", "r#"),
    # An attribute on a parameter's pattern, a tuple's item or a pattern's field.
    (rf"({_ATTRIBUTE})(?=(?:\s*{_ATTRIBUTE}){{0,8}}\s*[(\d])", ""),
    (r"(#\[cfg\([^\[\]\n]*\)\])(?=\s*(?:(?:ref|mut) )*\w+\s*[,:}])", ""),
    # A `where` clause on a unit struct.
    (r"\bstruct \w+<[^;{(]*>\s*where[^;{]*(;)", "{}"),
    # A lifetime before a trait.
    (r"\bdyn ('\w+ \+ )", ""),
    # A lone `~` or `$` among a macro's tokens.
    (r"(?<=[\s(\[{])([~$])(?=[\s)\]}])", "+"),
)
