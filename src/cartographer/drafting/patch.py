"""Revisions as a unified diff. It is made of bytes, since its files may differ in encoding."""

import os
import re
from collections.abc import Sequence
from difflib import diff_bytes, unified_diff
from io import BytesIO
from pathlib import Path

from cartographer.drafting.results import Change, Draft, Status
from cartographer.drafting.workspace import Revision
from cartographer.sources import git

_NEEDS_ESCAPE = re.compile(rb'[^ -~]|["\\]')


def patch_of(revisions: Sequence[Revision], root: Path, status: Status) -> bytes:
    # Git reads paths from the top of the working tree, and skips others without a word.
    folder = root.relative_to(git.top_level(root) or root)
    lines = [Draft.HEADING + status.encode() + b"\n"]
    for revision in revisions:
        old, new = (_quoted(Path(side, folder, revision.path)) for side in "ab")
        lines.append(b"diff --git %s %s\n" % (old, new))
        if revision.before is None:
            lines.append(b"new file mode 100644\n")
            old = b"/dev/null"
        if hunks := _hunks(revision):
            lines += [b"--- %s\n" % old, b"+++ %s\n" % new, *hunks]
    return b"".join(lines)


def changes_of(revisions: Sequence[Revision]) -> tuple[Change, ...]:
    changes = []
    for revision in revisions:
        signs = [line[:1] for line in _hunks(revision)]
        is_new = revision.before is None
        changes.append(Change(revision.path, is_new, signs.count(b"+"), signs.count(b"-")))
    return tuple(changes)


def _hunks(revision: Revision) -> list[bytes]:
    # To git only a line feed ends a line, whereas `splitlines` also heeds a carriage return.
    before, after = (BytesIO(side or b"").readlines() for side in (revision.before, revision.after))
    return [
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
        for line in list(diff_bytes(unified_diff, before, after))[2:]
    ]


def _quoted(path: Path) -> bytes:
    name = os.fsencode(path)
    escaped = _NEEDS_ESCAPE.sub(lambda byte: b"\\%03o" % ord(byte[0]), name)
    return b'"%s"' % escaped if escaped != name or b" " in name else name
