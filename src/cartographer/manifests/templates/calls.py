"""The functions and members that a template's code names."""

from collections.abc import Iterator
from itertools import pairwise

from cartographer.manifests.templates.syntaxes import Syntax
from cartographer.manifests.templates.tokens import Tokens, is_key


def called_in(tokens: Tokens, syntax: Syntax) -> Iterator[tuple[str, str]]:
    """Each name with the word before it. `post.author.name` has two, and a function has none."""
    for index, token in enumerate(tokens):
        if token.kind == "group":
            yield from called_in(token.inner, syntax)
        elif token.kind == "name" and not is_key(tokens, index):
            if "." in token.text:
                yield from pairwise(token.text.lstrip("@$").split("."))
            elif token.text.removesuffix("?").isidentifier() and _is_function(
                tokens, index, syntax
            ):
                yield "", token.text


def _is_function(tokens: Tokens, index: int, syntax: Syntax) -> bool:
    """A filter, a tag with arguments, or a name with brackets, as opposed to a variable."""
    before = tokens[index - 1].text if index else ""
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    if before in (".", ">"):
        return False
    if syntax.calls_without_brackets or before == "|":
        return True
    return following is not None and (
        following.text == "(" or not (index or following.kind == "mark")
    )
