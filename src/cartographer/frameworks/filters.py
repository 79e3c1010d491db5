"""What a template can do to a text, as in `${@name:strip(Controller):snake}`."""

from collections.abc import Callable

import inflection

from cartographer.frameworks.patterns import matches
from cartographer.records.endpoints import ORIGIN


def _after(text: str, mark: str) -> str:
    """A folder's name is found at the start of a path too."""
    return f"/{text}".partition(mark)[2] if mark in f"/{text}" else text


def _before_last(text: str, mark: str) -> str:
    return text.rpartition(mark)[0] if mark in text else text


def _drop(text: str, *patterns: str) -> str:
    return "/".join(part for part in text.split("/") if not matches(part, patterns))


FILTERS: dict[str, Callable[..., str]] = {
    "upper": str.upper,
    "lower": str.lower,
    "if_upper": lambda text: text if text.isupper() else "",
    "snake": inflection.underscore,
    "kebab": lambda text: inflection.dasherize(inflection.underscore(text)),
    "pascal": inflection.camelize,
    "camel": lambda text: text and inflection.camelize(text, uppercase_first_letter=False),
    "plural": inflection.pluralize,
    "singular": inflection.singularize,
    "strip": lambda text, affix: text.removeprefix(affix).removesuffix(affix),
    "replace": lambda text, old, new: text.replace(old, new) if len(text) < 1000 else text,
    "before": lambda text, mark: text.partition(mark)[0],
    "before_last": _before_last,
    "after": _after,
    "past": lambda text, mark: text.partition(mark)[2],
    "after_last": lambda text, mark: text.rpartition(mark)[2],
    "drop": _drop,
    "without_host": lambda text: ORIGIN.sub("", text, count=1) if ORIGIN.match(text) else text,
    "wrap": lambda text, start, end="": text and start + text + end,
}
