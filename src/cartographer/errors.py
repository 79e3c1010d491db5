"""Everything cartographer raises on purpose. Each message is one line that names the cause."""


class CartographerError(Exception):
    """The base of the tree. The command prints the message and exits with 1."""


class UsageError(CartographerError):
    """The request itself is wrong, such as a missing path. The command exits with 2."""


class SettingsError(UsageError):
    """The repository's cartographer settings cannot be read."""


class TargetError(UsageError):
    """A name given to a query is unknown or ambiguous."""


class NoSourceError(CartographerError):
    """The folder holds no source in a supported language."""


class OutputError(CartographerError):
    """An output could not be written, or would replace a file that is not a map."""


class ModelError(CartographerError):
    """The model's endpoint failed."""
