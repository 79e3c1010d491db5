"""The HTTP methods, as frameworks spell them in the names of their functions."""

VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
TITLE_VERBS = tuple(map(str.title, VERBS))
UPPER_VERBS = tuple(map(str.upper, VERBS))


def any_of(*names: str) -> str:
    """The pattern in an `Api` that matches each of these names."""
    return "{" + ",".join(names) + "}"
