"""What a repository's deployment files say is run."""

from typing import Literal

from msgspec import Struct


class EnvironmentVariable(Struct, frozen=True):
    name: str
    value: str | None  # As written, so it may be a secret. None if the host's is passed on.
    line: int

    @property
    def host(self) -> str:
        """The first label of the host's name, if the value is an address."""
        value = self.value or ""
        if ":" not in value and not self.name.upper().endswith(("HOST", "SERVER", "ADDR")):
            return ""
        authority = value.rpartition("://")[2].rpartition("@")[2].partition("/")[0]
        return authority.partition(":")[0].partition(".")[0]


class Deployment(Struct, frozen=True):
    """One container or process, such as a Compose service or a Procfile's line."""

    kind: Literal["aspire", "compose", "kubernetes", "procfile", "supervisor", "dockerfile"]
    name: str  # A Dockerfile goes by its own name, as in `api.Dockerfile`, or by its folder's.
    file: str
    line: int
    folder: str | None = None  # What it is built from. None for an image from elsewhere.
    dockerfile: str = ""
    image: str = ""  # The image that Compose names, or the one that a Dockerfile starts from.
    command: tuple[str, ...] = ()  # The program that stays running, and its arguments.
    # The repository's folders that its working directory may be a copy of, the likeliest first.
    working_folders: tuple[str, ...] = ()
    environment: tuple[EnvironmentVariable, ...] = ()
    depends_on: tuple[str, ...] = ()
    optional: bool = False  # It starts only under some condition, such as a Compose profile.
    project: str = ""  # What an Aspire host builds it from: a project's name, or a relative path.
    listens: bool = False  # It declares a port.
    hostnames: tuple[str, ...] = ()  # Other names by which it is reached.
