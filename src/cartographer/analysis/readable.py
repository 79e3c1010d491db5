"""Which files a model or a search may read, beyond the indexed source."""

import re

# Redaction works from names and shapes, and these files may hold secrets that have neither.
_CREDENTIALS = re.compile(
    r"""(?ix) (?:^|/) (?:
        \.(?:aws|ssh|gnupg|kube|docker)/.* | (?:secrets?|credentials?)/[^/.]*
      | id_(?:rsa|dsa|ecdsa|ed25519) | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dev\.vars)
      | [^/]*\.(?:pem|key|p8|ppk|asc|env|tfvars|tfstate|secrets?)
      | [^/]*(?:secret|credential|password|service.?account)[^/.]*
        (?:\.(?:\w+\.)?(?:json|ya?ml|toml|ini|cfg|conf|txt|xml|properties))?
    )$"""
)
# Records may be about real people, and neither they nor lock files explain any code.
_DATA = re.compile(
    r"(?i)\.(?:csv|tsv|jsonl|ndjson|log|har|dump|bak|svg|map|lock|sum)$|[-.]lock\.(?:json|yaml)$"
)


def holds_credentials(path: str) -> bool:
    return bool(_CREDENTIALS.search(path))


def is_readable(path: str) -> bool:
    return not holds_credentials(path) and not _DATA.search(path)
