"""What a repository's deployment files say is run."""

from typing import Literal

from msgspec import Struct


class EnvironmentVariable(Struct, frozen=True):
    name: str
    value: str | None  # As written, so it may be a secret. None if the host's is passed on.
    line: int


class Deployment(Struct, frozen=True):
    """A Compose service, a Dockerfile's image or a Procfile's process."""

    kind: Literal["compose", "dockerfile", "procfile"]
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
    environment_files: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    profiles: tuple[str, ...] = ()  # A service that has any starts only when one is asked for.
