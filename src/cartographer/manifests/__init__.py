"""Files that describe a system, such as Compose files, into records. It knows no one language."""
