"""The map's own words. English is written where it is used, and is the key of each catalogue."""

from functools import cache
from pathlib import Path

from cartographer.errors import UsageError

_CATALOGUES = Path(__file__).parent


class Wording:
    """Says a message in one language. A message is a literal, so that a test can list them all."""

    def __init__(self, language: str = "en") -> None:
        self.language = language
        self._catalogue = _catalogue(language)

    def say(self, message: str, /, **values: object) -> str:
        return self._catalogue.get(message, message).format(**values)

    def count(self, n: int, one: str, many: str, /, **values: object) -> str:
        """The message for a number of things, in which `{n}` stands for the number."""
        return self.say(one if n == 1 else many, n=f"{n:,}", **values)


@cache
def _catalogue(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    files = {file.stem: file for file in _CATALOGUES.glob("*.toml")}
    if language not in files:
        known = ", ".join(["en", *sorted(files)])
        raise UsageError(f"unknown language {language!r}; choose from {known}")
    import tomli

    return tomli.loads(files[language].read_text(encoding="utf-8"))
