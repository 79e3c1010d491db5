"""Valid Rust that the grammar rejects."""

_ATTRIBUTE = r"#\[[^\[\]\n]*\]"

REPAIRS = (
    # Items in an `unsafe extern` block say whether they are safe.
    (r"\bsafe (?=fn |static )|\bunsafe (?=static )", ""),
    # The grammar takes these macros' names for keywords.
    (r"\b(try|str)(?=!\s*[(\[{])", r"r#\1"),
    # It knows no attribute on a parameter's pattern, a pattern's field or a tuple's item.
    (rf"{_ATTRIBUTE}(?=(?:\s*{_ATTRIBUTE}){{0,8}}\s*[(\d])", ""),
    (r"#\[cfg\([^\[\]\n]*\)\](?=\s*(?:(?:ref|mut) )*\w+\s*[,:}])", ""),
    # Nor a `where` clause on a unit struct, or a lifetime before a trait.
    (r"(\bstruct \w+<[^;{(]*>)(\s*where[^;{]*);", r"\1\2{}"),
    (r"(?<=\bdyn )'\w+ \+ ", ""),
    # Nor a lone `~` or `$` among a macro's tokens.
    (r"(?<=[\s(\[{])[~$](?=[\s)\]}])", "+"),
)
