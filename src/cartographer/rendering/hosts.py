"""The address of a line of a commit, on each host of git repositories."""

import re
from urllib.parse import quote, urlsplit

_GITHUB = "/blob/{commit}/{path}#L{line}"
_GITEA = "/src/commit/{commit}/{path}#L{line}"
_AZURE = (
    "?path=/{path}&version=GC{commit}"
    "&line={line}&lineEnd={next_line}&lineStartColumn=1&lineEndColumn=1"
)
_BITBUCKET_SERVER = "/browse/{path}?at={commit}#{line}"
# By a pattern for the host's name. Each follows the address of the repository.
_FORMS = {
    r"github|\.ghe\.com$|^gitee\.com$": _GITHUB,
    r"gitlab": "/-/blob/{commit}/{path}#L{line}",
    r"^bitbucket\.org$": "/src/{commit}/{path}#lines-{line}",
    r"gitea|forgejo|^codeberg\.org$": _GITEA,
}
# People reach these over SSH as `ssh.github.com`, or through an alias such as `github.com-work`.
_PUBLIC_HOST = re.compile(
    r"(?:ssh\.|altssh\.)?"
    r"(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|gitee\.com|dev\.azure\.com)"
    r"(?:[-_][\w-]+)?"
)
_SCP_FORM = re.compile(r"((?:[^/]+@)?[^/:]+):/?(.+)")
_BITBUCKET_SSH_PORT = 7999


def line_template(remote: str) -> str:
    """A URL with `{commit}`, `{path}` and `{line}`, or nothing if the host's form is unknown."""
    if "://" not in remote and (scp := _SCP_FORM.fullmatch(remote)):
        remote = f"ssh://{scp[1]}/{scp[2]}"
    try:
        parts = urlsplit(remote)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return ""
    if public := _PUBLIC_HOST.fullmatch(host):
        host = public[1]
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)+", host):
        return ""
    # The address is rebuilt from its parts, which leaves any credentials behind.
    is_web = parts.scheme in ("http", "https")
    site = f"{parts.scheme if is_web else 'https'}://{host}"
    site += f":{port}" if is_web and port else ""
    path = quote(parts.path.rstrip("/").removesuffix(".git"), safe="/%")

    if form := next((form for pattern, form in _FORMS.items() if re.search(pattern, host)), ""):
        return site + path + form
    match path.split("/")[1:]:
        case ["v3", owner, project, name] if host in ("dev.azure.com", "vs-ssh.visualstudio.com"):
            return f"https://dev.azure.com/{owner}/{project}/_git/{name}{_AZURE}"
        case [*_, "_git", _]:
            return site + path + _AZURE
        case [*context, "scm", project, name] if is_web:
            return _bitbucket_server("/".join([site, *context]), project, name)
        case [project, name] if not is_web and (port == _BITBUCKET_SSH_PORT or "bitbucket" in host):
            return _bitbucket_server(site, project, name)
    return ""


def _bitbucket_server(site: str, project: str, name: str) -> str:
    owner = f"users/{project[1:]}" if project.startswith("~") else f"projects/{project.upper()}"
    return f"{site}/{owner}/repos/{name}{_BITBUCKET_SERVER}"
