"""The entry points that a package declares, or that a framework takes from a file's place."""

import re
from collections.abc import Iterator, Sequence

from cartographer.languages.javascript.projects import MANIFEST, Project
from cartographer.languages.javascript.specifiers import ModuleFinder
from cartographer.manifests.reader import ManifestReader, table_at, text_at
from cartographer.records.layout import Launcher

_START_SCRIPTS = ("start", "dev", "serve", "start:prod")
_RUNS_FILE = re.compile(
    r"(?:^|[\s&;])(?:node|nodemon|tsx|ts-node(?:-dev)?|babel-node|bun|electron|pm2)\s([^&|;]*)"
)
# These options take the next word, which is then not the program.
_OPTION = re.compile(r"(?<!\S)(?:(?:-r|--require|--import|--loader|-w|--watch|-e)\s+\S+\s|-\S+)")
_PAGE_SCRIPT = re.compile(r"""<script\b[^>]*\bsrc=["']/?([^"':]+)["']""")
_HANDLER = re.compile(
    r"\b(?:export\s+(?:async\s+)?(?:function|const|let)|as)\s+(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)\b"
)
# For each framework, the files that are routes. The group is the route's path.
_ROUTE_FILES = {
    "next": re.compile(
        r"(?:src/)?(?:app/((?:[^_/][^/]*/)*)(?:page|route)|pages/(?!_)(.+?)(?<!\.d))\.[jt]sx?"
    ),
    "nuxt": re.compile(
        r"(?:app/)?pages/(.+)\.vue|server/(?:routes/)?(api/.+|(?<=routes/).+)\.[jt]s"
    ),
    "@sveltejs/kit": re.compile(r"src/routes/((?:.+/)?)\+(?:page\.svelte|server\.[jt]s)"),
}
# Groups such as `(shop)` and slots such as `@modal` only arrange files.
_UNROUTED_STEP = re.compile(r"\(.*\)|@.*|index|")


def declared_by(
    reader: ManifestReader, finder: ModuleFinder, project: Project
) -> Iterator[Launcher]:
    manifest = project.path(MANIFEST)
    programs = table_at(project.manifest, "bin") or {
        project.name.rpartition("/")[2]: project.manifest.get("bin")
    }
    for name in programs:
        if (target := text_at(programs, name)) and (source := finder.source_of(project, target)):
            yield Launcher("program", name, source, manifest=manifest)
    for script in _START_SCRIPTS:
        for arguments in _RUNS_FILE.findall(project.script(script)):
            words = [
                w for w in _OPTION.sub("", arguments).split() if w not in ("watch", "run", "start")
            ]
            if words and (source := _program(finder, project, words[0].strip("\"'"))):
                yield Launcher("program", "", source, manifest=manifest)
    page = project.path("index.html")
    for target in _PAGE_SCRIPT.findall(reader.code(page)):
        if source := finder.source_of(project, target):
            yield Launcher("program", "", source, manifest=page)


def _program(finder: ModuleFinder, project: Project, target: str) -> str | None:
    return finder.exported(project, "") if target == "." else finder.source_of(project, target)


def file_routes(
    reader: ManifestReader, project: Project, paths: Sequence[str]
) -> Iterator[Launcher]:
    patterns = [each for name, each in _ROUTE_FILES.items() if name in project.dependencies]
    for path in paths if patterns else ():
        if match := patterns[0].fullmatch(path.removeprefix(project.folder).lstrip("/")):
            steps = (match[match.lastindex or 0]).split("/")
            route = "/" + "/".join(step for step in steps if not _UNROUTED_STEP.fullmatch(step))
            methods = dict.fromkeys(_HANDLER.findall(reader.code(path)))
            for method in methods:
                yield Launcher("routes", f"{method} {route}", path, method)
            if not methods:
                yield Launcher("routes", route, path, "default")
