"""The outside systems that cartographer knows, and how names and values point to them."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec
import tomli

from cartographer.analysis.names import name_words, word_set
from cartographer.frameworks.patterns import matches

_ADDRESS_WORDS = word_set(
    "url uri dsn host hosts hostname addr address server servers broker brokers endpoint "
    "bucket issuer key connection"
)
_DATABASE_WORDS = word_set("db database datasource dbengine dbhost sqlalchemy")
_CHOOSING_WORDS = word_set(
    "driver dialect adapter engine dbengine connection client type provider mailer store backend"
)
_SWITCHES = word_set("use enable enabled disable disabled")
_SCHEME = re.compile(r"(?:jdbc:|r2dbc:)?([a-z][a-z\d]*)(?:\+\w+)?:")


class System(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    database: bool = False  # It can hold an application's main data, in place of the others.
    embedded: bool = False
    port: int = 0
    images: tuple[str, ...] = ()
    stand_ins: tuple[str, ...] = ()
    schemes: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    vital: tuple[str, ...] = ()


@cache
def systems() -> Mapping[str, System]:
    text = Path(__file__).with_name("systems.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomli.loads(text), dict[str, System])


def system(kind: str) -> System:
    """A repository's own framework files may name any kind."""
    return systems().get(kind) or System(kind)


def image_name(image: str) -> str:
    """`postgres` for `docker.io/library/postgres:17`, and for `${IMAGE:-postgres}:${TAG}`."""
    stated = re.sub(r"\$\{\w+(?::?-([^{}]*)|[^{}]*)\}", r"\1", image.partition("@")[0])
    return stated.replace("mssql/", "mssql-").rpartition("/")[2].partition(":")[0].lower()


@cache
def kind_of_image(image: str) -> str:
    name = image_name(image)
    return next((k for k, s in systems().items() if matches(name, s.images + s.stand_ins)), "")


def kind_of_value(key: str, value: str) -> str:
    """The system that an address leads to, or that a setting chooses by name."""
    if scheme := _SCHEME.match(value):
        return next((kind for kind, each in systems().items() if scheme[1] in each.schemes), "")
    name = value.rpartition(".")[2].lower()  # As in `django.db.backends.mysql`.
    kind = next((kind for kind, each in systems().items() if name in each.schemes), "")
    return kind if set(name_words(key)[-1:]) & (_CHOOSING_WORDS | _DATABASE_WORDS) else ""


@cache
def kind_of_key(key: str) -> str:
    """The system whose address or credential a setting holds, such as `REDIS_URL`."""
    words = re.split(r"[\W_]+", key.lower())
    spelt = f"_{'_'.join(words)}_"
    for kind, each in () if _SWITCHES.intersection(words) else systems().items():
        for word in each.words:
            if f"_{word}_" in spelt and (words[-1] in _ADDRESS_WORDS or words[-1] == word):
                return kind
    return ""


def is_database_address(key: str) -> bool:
    """Whether a setting says where the main database is, whichever that may be."""
    *others, last = re.split(r"[\W_]+", key.lower())
    if any(word.startswith(("geo", "maxmind")) for word in others):  # A file to download.
        return False
    if last in ("dsn", "dbhost"):
        return last == "dbhost" or (len(others) < 2 and "sentry" not in others)
    return (
        last in ("url", "uri", "host")
        and len(others) <= 2
        and "".join(others[-1:]) in _DATABASE_WORDS
    )
