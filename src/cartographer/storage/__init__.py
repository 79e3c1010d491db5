"""What cartographer keeps between runs, outside the repository."""

from cartographer.storage.cache import Cache, storage_folder
from cartographer.storage.keys import fingerprint, key_of

__all__ = ["Cache", "fingerprint", "key_of", "storage_folder"]
