"""Python's newest syntax, which the grammar rejects."""

_TYPE_PARAMETERS = r"\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*+\])*+\]"


def _without_defaults(listed: str) -> str:
    """Drop each `= int` from `[T = int]`."""
    kept, depth, is_default = [], 0, False
    for character in listed:
        depth += (character in "[(") - (character in "])")
        if depth == 0 or (depth == 1 and character in "=,"):
            is_default = character == "="
        if not is_default or character == "\n":
            kept.append(character)
    return "".join(kept)


REPAIRS = (
    (r"^[ \t]*(lazy[ \t]+)(?:import|from) ", ""),
    (rf"^[ \t]*(?:class|def|async def|type) \w+({_TYPE_PARAMETERS})", _without_defaults),
)
