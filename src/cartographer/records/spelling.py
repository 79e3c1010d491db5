"""Normal forms of a name, for comparing names that follow different conventions."""

from functools import lru_cache


def folded(text: str) -> str:
    """Lower case without underscores: the same for `due_date`, `dueDate` and `DueDate`."""
    return text.lower().replace("_", "")


@lru_cache(maxsize=1 << 16)
def letters(name: str) -> str:
    """Only the letters and digits, in lower case: the same for `shop-api` and `ShopAPI`."""
    return "".join(filter(str.isalnum, name.lower()))
