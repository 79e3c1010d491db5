"""Check one case of `cases/`: a tiny repository, and what its graph and map must hold.

Both `evaluate.py` and the tests use this, each with its own way to run the command.
"""

import base64
import json
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

# A file that a case calls "not core" may not be among this many leading core files.
LEADING_CORE_FILES = 3
# Groups and brackets may hold a slash, so they go before the path is cut into segments.
_PARAMETER = re.compile(r"\(\?P<.*?>.*?\)|\{[^/]*\}|<[^>]*>|\[+[^\]]*\]+")


def case_failures(
    cartographer: Callable[..., str], case: dict[str, Any], scratch: Path, *, with_git: bool
) -> Iterator[str]:
    """The unmet expectations. `cartographer` takes the command's arguments and gives its output."""
    repo, expect = scratch / "repo", case["expect"]
    write_case(case, repo)
    if with_git:
        subprocess.run(["git", "init", "-q", repo], check=True)
    outputs = [scratch / f"map.{suffix}" for suffix in ("json", "md", "html")]
    graph_text = cartographer("graph", "-C", repo)
    cartographer(repo, *(word for output in outputs for word in ("-o", output)))
    map_text, markdown, html = (output.read_text(encoding="utf-8") for output in outputs)

    graph, onboarding = json.loads(graph_text), json.loads(map_text)
    label = {symbol["id"]: f"{symbol['file']}::{symbol['name']}" for symbol in graph["symbols"]}
    edges = graph["calls"] + graph.get("links", [])
    found = {
        "files": [file["path"] for file in graph["files"]],
        "sources": [file["path"] for file in graph["files"] if file["role"] == "source"],
        "imports": [[edge["importer"], edge["imported"]] for edge in graph["imports"]],
        "calls": [[label[edge["caller"]], label[edge["callee"]]] for edge in edges],
        "entrypoints": [entry["file"] for entry in onboarding["entrypoints"]],
        "routes": [route_key(f"{r['method']} {r['path']}") for r in onboarding.get("routes", [])],
        "description": onboarding["project"]["description"],
    }
    forbidden_in = {
        **{f"no_{kind}": items for kind, items in found.items()},
        "not_core": [core["file"] for core in onboarding["core_files"][:LEADING_CORE_FILES]],
        "absent_text": graph_text + map_text + markdown + html,
        "absent_html": html,
    }
    for kind, items in expect.items():
        for item in [items] if isinstance(items, str) else items:
            sought = route_key(item) if kind.endswith("routes") else item
            met = sought in found[kind] if kind in found else sought not in forbidden_in[kind]
            if not met:
                yield f"{kind}: {item}"


def route_key(route: str) -> str:
    method, _, path = route.partition(" ")
    return f"{method} {shape(path)}"


def shape(path: str) -> str:
    """A path without its parameters' names and outer slashes: `/a/:id/` and `/a/{key}` are one."""
    path = _PARAMETER.sub("{}", path).split("?")[0].lower()
    parts = [part for part in path.split("/") if part]
    return "/" + "/".join("{}" if re.search(r"[{:*]", part) else part for part in parts)


def write_case(case: dict[str, Any], repo: Path) -> None:
    contents = {name: text.encode() for name, text in case["files"].items()}
    for name, encoded in case.get("files_base64", {}).items():
        contents[name] = base64.b64decode(encoded)
    for name, content in contents.items():
        path = Path(os.path.normpath(repo / name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    for name, target in case.get("symlinks", {}).items():
        (repo / name).symlink_to(target)
