"""The test command's environment: the user's own, without secrets or paths to their tree."""

import os
import re
import shlex
from pathlib import Path

from cartographer.agent import without_key
from cartographer.drafting.copying import Copy
from cartographer.redaction import redact_recognised

# Dropping a harmless variable costs little, since the command itself can set it again.
_SECRET_NAME = re.compile(
    r"KEY|TOKEN|SECRET|PASS|CRED|AUTH|COOKIE|SESSION|PRIVATE|WEBHOOK|CONNECTION_?STRING"
    r"|(?:^|_)(?:PAT|PW|DSN|JWT|SALT|SAS|BEARER)(?:$|_)|.PWD",
    re.IGNORECASE,
)
# Inside a hook, git's variables name the user's repository.
_NOT_FOR_TESTS = ("GIT_", "CARTOGRAPHER_")


def environment_for(copy: Copy, startup: Path, key: str) -> dict[str, str]:
    kept = {
        name: copy.relocated(value)
        for name, value in os.environ.items()
        if not name.startswith(_NOT_FOR_TESTS) and not _is_secret(name, value, key)
    }
    # The default family of report makes `record_property` warn.
    reporting = shlex.join([f"--junitxml={copy.report}", "--override-ini=junit_family=xunit1"])
    return kept | {
        "PYTEST_ADDOPTS": f"{kept.get('PYTEST_ADDOPTS', '')} {reporting}",
        "PWD": str(copy.root),
        "GIT_CEILING_DIRECTORIES": str(copy.scratch),
        "NO_COLOR": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONPATH": os.pathsep.join(filter(None, [str(startup), kept.get("PYTHONPATH")])),
        # The start-up hook reads these.
        "CARTOGRAPHER_ORIGINAL": str(copy.original),
        "CARTOGRAPHER_COPY": str(copy.root),
        "CARTOGRAPHER_MODULE_LOG": str(copy.module_log),
    }


def _is_secret(name: str, value: str, key: str) -> bool:
    if _SECRET_NAME.search(name) or without_key(value, key) != value:
        return True
    # A folder's name may hold a hash, as all of Nix's do. The "//root" of a URL is no folder.
    names_a_path = "://" not in value and any(
        Path(part).is_absolute() and os.path.lexists(part) for part in value.split(":")
    )
    return not names_a_path and redact_recognised(value) != value
