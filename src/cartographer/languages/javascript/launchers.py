"""The entry points that a package declares, or that a command starts."""

from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from posixpath import basename

from cartographer.languages.javascript.projects import MANIFEST, Project
from cartographer.languages.javascript.specifiers import ModuleFinder
from cartographer.languages.launching import paths_meant_by, script_run_by
from cartographer.manifests import shell
from cartographer.manifests.reader import ManifestReader, table_at, text_at
from cartographer.records.files import folders_above
from cartographer.records.layout import Launcher

_START_SCRIPTS = ("start", "dev", "serve", "start:prod")
_RUNNERS = frozenset(
    {"node", "nodemon", "tsx", "ts-node", "ts-node-dev", "babel-node", "bun", "deno", "electron"}
    | {"pm2", "pm2-runtime"}
)
_PACKAGE_MANAGERS = frozenset({"npm", "pnpm", "yarn", "bun"})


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
        for command in shell.commands_in(shell.split(project.script(script))):
            for launcher in _run_directly(finder, [project], command, project.folder):
                yield Launcher("program", "", launcher.module, manifest=manifest)
    page = project.path("index.html")
    scripts = _PageScripts()
    # HTMLParser raises an error for an unknown `<![...]>`, which browsers pass over.
    scripts.feed(reader.text(page).replace("<![", "<!"))
    for target in scripts.addresses:
        if source := finder.source_of(project, target.lstrip("/")):
            yield Launcher("program", "", source, manifest=page)


class _PageScripts(HTMLParser):
    addresses: tuple[str, ...] = ()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "script" and (address := dict(attrs).get("src")):
            self.addresses += (address,)


def launched_by(
    finder: ModuleFinder, projects: Sequence[Project], command: Sequence[str], folder: str
) -> Iterator[Launcher]:
    """What a command starts, directly or through a script of package.json."""
    yield from _run_directly(finder, projects, command, folder)
    if basename(command[0]) in _PACKAGE_MANAGERS:
        name = script_run_by(command)[1] or command[-1]
        script = "".join(each.script(name) for each in projects if each.folder == folder)
        for inner in shell.commands_in(shell.split(script))[-1:]:
            yield from _run_directly(finder, projects, inner, folder)


def _run_directly(
    finder: ModuleFinder, projects: Sequence[Project], command: Sequence[str], folder: str
) -> Iterator[Launcher]:
    """`projects` has the outer before the inner. A built file stands for its source."""
    starts = (at for at, word in enumerate(command) if basename(word) in _RUNNERS)
    for runner, target in (script_run_by(command[start:]) for start in starts):
        for path in paths_meant_by(target, folder) if target else ():
            holders = {path, *folders_above(path)}
            for project in [each for each in projects if each.folder in holders][-1:]:
                inside = path.removeprefix(project.folder).lstrip("/")
                source = (
                    finder.source_of(project, inside) if inside else finder.exported(project, "")
                )
                if source:
                    yield Launcher("program", f"{runner} {target}", source)
