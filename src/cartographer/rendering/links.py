"""Addresses for the lines that a map names."""

import posixpath
import re
from urllib.parse import quote, urlsplit

from msgspec import Struct

from cartographer.rendering.options import Options

# Each host takes HEAD for its default branch, so that no link holds a commit or a branch's name.
_GITEA = "/src/branch/HEAD/{path}#L{line}"
_FORGES = {
    "github": "/blob/HEAD/{path}#L{line}",
    "gitlab": "/-/blob/HEAD/{path}#L{line}",
    "bitbucket.org": "/src/HEAD/{path}#lines-{line}",
    "gitea": _GITEA,
    "forgejo": _GITEA,
    "codeberg.org": _GITEA,
}
# People reach these over SSH as `ssh.github.com`, or through an alias such as `github.com-work`.
_PUBLIC_HOST = re.compile(
    r"(?:ssh\.|altssh\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)(?:[-_][\w-]+)?"
)
_SCP_FORM = re.compile(r"((?:[^/]+@)?[^/:]+):/?(.+)")


class Links(Struct, frozen=True):
    template: str  # Empty where nothing can be linked.

    def url(self, file: str, line: int = 1) -> str:
        return self.template.replace("{line}", str(line)).replace("{path}", quote(file))


def page_links(options: Options) -> Links:
    """A page is passed around on its own, so it prefers the remote to the disk."""
    return Links(_custom(options) or _remote(options) or _relative(options))


def markdown_links(options: Options) -> Links:
    """Markdown is committed, and a relative link follows the branch or fork that is being read."""
    return Links(_custom(options) or _relative(options) or _remote(options))


def _custom(options: Options) -> str:
    return quote(options.link, safe="{}%/:?#=&@+,;!$*~[]")


def _relative(options: Options) -> str:
    if options.root is None:
        return ""
    return posixpath.normpath(posixpath.join(quote(options.root), "{path}")) + "#L{line}"


def _remote(options: Options) -> str:
    remote = options.remote
    if "://" not in remote and (scp := _SCP_FORM.fullmatch(remote)):
        remote = f"ssh://{scp[1]}/{scp[2]}"
    try:
        parts = urlsplit(remote)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return ""
    if public := _PUBLIC_HOST.fullmatch(host):
        host = public[1]
    pattern = next((pattern for name, pattern in _FORGES.items() if name in host), "")
    if not pattern or not re.fullmatch(r"[\w-]+(\.[\w-]+)+", host):
        return ""
    # The address is rebuilt from its parts, which leaves any credentials behind.
    origin = f"https://{host}"
    if parts.scheme in ("http", "https"):
        origin = f"{parts.scheme}://{host}" + (f":{port}" if port else "")
    repository = quote(parts.path.rstrip("/").removesuffix(".git"), safe="/%")
    inside = posixpath.normpath(posixpath.join(quote(options.remote_folder), "{path}"))
    return origin + repository + pattern.replace("{path}", inside)
