"""Play's `conf/routes`, and the files that it includes."""

from collections.abc import Iterator
from posixpath import basename, dirname

from cartographer.manifests.reader import join
from cartographer.records.files import Tree
from cartographer.records.routing import DeclaredRoute, Routing

_METHODS = frozenset({"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"})
_MOST_INCLUDED = 200


def read_play_routing(tree: Tree) -> Routing:
    files = [path for path in tree.paths if path.endswith(("/routes", ".routes"))]
    roots = [path for path in files if f"/{path}".endswith("/conf/routes")]
    return Routing("Play", [route for root in roots for route in _routes(tree, root, files)], [])


def _routes(tree: Tree, root: str, files: list[str]) -> Iterator[DeclaredRoute]:
    pending: list[tuple[str, str, tuple[str, ...]]] = [(root, "", (root,))]
    for path, prefix, includers in pending:
        for method, address, action in _rows(tree.read(path)):
            *package, cls, name = ("", *action.lstrip("@").partition("(")[0].strip().split("."))
            whole = (
                (prefix.rstrip("/") + _path(address)).removesuffix("/")
                if prefix
                else _path(address)
            )
            if method in _METHODS:
                folder = "/".join(filter(None, package))
                yield DeclaredRoute(
                    f"{cls}.{name}", whole or "/", (method,), f"{cls}.{name}", folder, path
                )
            elif method == "->" and len(pending) < _MOST_INCLUDED:
                # `admin.Routes` is compiled from admin.routes, which may be in a subproject.
                wanted = ".".join(filter(None, (*package, cls, "routes")))
                named = [each for each in files if basename(each) == wanted]
                named.sort(key=lambda each: each != join(dirname(root), wanted))
                pending += [(e, whole, (*includers, e)) for e in named[:1] if e not in includers]


def _rows(text: str) -> Iterator[list[str]]:
    """A line is a method, a path and an action, unless it is a comment or a modifier."""
    return (row for line in text.split("\n") if len(row := line.split(maxsplit=2)) == 3)


def _path(address: str) -> str:
    """`*file` and `$id<[0-9]+>` are parameters, as `:id` is."""
    segments = []
    for piece in address.replace("[^/]", "").split("/"):
        is_parameter = piece[:1] in ("*", "$")
        segments.append(f":{piece[1:].partition('<')[0]}" if is_parameter else piece)
    return "/".join(segments)
