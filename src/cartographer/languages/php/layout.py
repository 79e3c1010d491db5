"""Namespaces, included files, and what composer.json declares."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence

from cartographer.languages.manifests import task_commands
from cartographer.languages.nominal.layout import NominalLayout, stem
from cartographer.languages.php.keys import FILE
from cartographer.manifests.formats import Table
from cartographer.manifests.reader import ManifestReader, join, table_at, text_at, texts_at
from cartographer.records.files import Tree, folders_above
from cartographer.records.keys import method_key, split_constant_key
from cartographer.records.layout import Command, Launcher, Layout, Package

_MANIFEST = "composer.json"
_WEB_ROOTS = ("public", "public_html", "web", "www", "htdocs", "webroot", "")
_CONSOLES = ("artisan", "bin/console")
_PHPUNIT_SETTINGS = ("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml")
# These declare a framework's classes again for an editor. No autoloader finds them there.
_EDITOR_STUBS = "_ide_helper"
_NOT_OURS = frozenset({"vendor", "tests", "test", "Tests", "fixtures", "Fixtures"})


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    return PhpLayout(tree, paths)


class PhpLayout(NominalLayout):
    """PHP's view of a repository.

    A class is found by the namespace that its file declares, as an autoloader finds it.
    """

    implicit_receiver = False
    overloads = False
    member_order = "linearized"
    constructors = (method_key("__construct"),)
    call_method = method_key("__invoke")
    receiver_name = "$this"
    text_type = "string"

    def __init__(self, tree: Tree, paths: Sequence[str]) -> None:
        super().__init__()
        self._paths = frozenset(paths)
        # For each file's stem, the namespaces in which a class of that name can be expected.
        self._namespaces_of: dict[str, list[str]] = defaultdict(list)
        self._reader = reader = ManifestReader(tree)
        folders = {
            posixpath.dirname(path)
            for path in tree.paths
            if posixpath.basename(path) == _MANIFEST and _NOT_OURS.isdisjoint(path.split("/"))
        }
        packages = [self._package(folder) for folder in sorted(folders | {""})]
        self.packages = [each for each in packages if each.manifest or each.launchers]
        self.problems = reader.problems

    def namespace(self, path: str, declared: str) -> str:
        if stem(path).startswith(_EDITOR_STUBS):
            return f"{declared} in {path}"
        self._namespaces_of[stem(path)].append(declared)
        return super().namespace(path, declared)

    def locate(self, importer: str, module: str) -> str | None:
        if named := split_constant_key(module):
            return self._holder_of(*named)
        if not module.startswith(FILE):
            return super().locate(importer, module)
        # A path that starts at a constant, or on the include path, starts at some folder above.
        path, folders = module.removeprefix(FILE), list(folders_above(importer))
        candidates = (
            join(folder, path) for folder in (folders[:1] if path[:1] == "." else folders)
        )
        return next(filter(self._paths.__contains__, candidates), None)

    def _holder_of(self, partial_name: str, endings: list[str]) -> str | None:
        """The namespace of a class that a string names in part. One with an ending wins."""
        inner, _, name = partial_name.rpartition(".")
        for ending in (*endings, ""):
            tail = ".".join(filter(None, [ending, inner])).lower()
            found = [
                each
                for each in self._namespaces_of.get(name, ())
                if each and (not tail or f".{each}".lower().endswith(f".{tail}"))
            ]
            if found:
                return super().locate("", min(found, key=len))
        return None

    def expects_locally(self, importer: str, module: str) -> bool:
        return module.startswith(FILE + ".") and "vendor/" not in module

    def _package(self, folder: str) -> Package:
        path = join(folder, _MANIFEST)
        manifest = self._reader.json(path)
        launchers = tuple(self._launchers(folder, manifest))
        is_site = any(launcher.kind == "application" for launcher in launchers)
        is_library = not is_site and text_at(manifest, "type") != "project"
        prefixes = [
            *table_at(manifest, "autoload", "psr-4"),
            *table_at(manifest, "autoload", "psr-0"),
        ]
        namespaces = [self.namespace("", each.strip("\\").replace("\\", ".")) for each in prefixes]
        runner = self._test_runner(folder, manifest)
        return Package(
            text_at(manifest, "name"),
            folder,
            path if manifest else "",
            "php",
            text_at(manifest, "description"),
            launchers,
            tuple(namespaces) if is_library else (),
            (*self._commands(folder, manifest, runner), *task_commands(self._reader, folder)),
            f"{runner.command} {{path}}" if runner else "",
        )

    def _launchers(self, folder: str, manifest: Table) -> Iterator[Launcher]:
        for binary in texts_at(manifest, "bin"):
            name = posixpath.basename(binary)
            yield Launcher("program", name, join(folder, binary), manifest=join(folder, _MANIFEST))
        for root in _WEB_ROOTS:
            if (path := join(folder, root, "index.php")) in self._paths:
                yield Launcher("application", path, path)
        for console in _CONSOLES:
            if (path := join(folder, console)) in self._paths:
                yield Launcher("program", f"php {console}", path)

    def _commands(self, folder: str, manifest: Table, runner: Command | None) -> Iterator[Command]:
        path = join(folder, _MANIFEST)
        if manifest:
            yield Command("install", "composer install", path)
        if "test" in table_at(manifest, "scripts"):
            yield Command("test", "composer test", path)
        elif runner:
            yield runner
        if (artisan := join(folder, "artisan")) in self._paths:
            yield Command("run", "php artisan serve", artisan)

    def _test_runner(self, folder: str, manifest: Table) -> Command | None:
        required = table_at(manifest, "require-dev")
        if "pestphp/pest" in required:
            return Command("test", "vendor/bin/pest", join(folder, _MANIFEST))
        is_bridged = "symfony/phpunit-bridge" in required and "phpunit/phpunit" not in required
        command = "vendor/bin/simple-phpunit" if is_bridged else "vendor/bin/phpunit"
        settings = (join(folder, name) for name in _PHPUNIT_SETTINGS)
        found = next(filter(self._reader.paths.__contains__, settings), None)
        return Command("test", command, found) if found else None
