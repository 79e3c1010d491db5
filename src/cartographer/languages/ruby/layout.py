"""Where constants and required files are, and what gemspecs and Gemfiles declare."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from cartographer.languages.manifests import task_commands
from cartographer.languages.ruby.keys import CORE
from cartographer.languages.syntax import descendants, parse, parts, text
from cartographer.manifests.reader import ManifestReader, join
from cartographer.records.files import Tree, folders_above
from cartographer.records.keys import method_key, split_constant_key
from cartographer.records.layout import Command, Launcher, Layout, Package

_KEY = "constant:"
_LOAD_FOLDERS = ("lib", "test", "spec")
_NOT_OURS = frozenset({"vendor", "test", "spec", "fixtures", "templates"})
# What a task or a test adds to a core class is not there when the product runs.
_NOT_LOADED = re.compile(r"\.rake$|(^|/)(test|spec)/")
_RACK_SERVERS = ("puma", "rackup", "unicorn", "thin", "falcon", "passenger")
# Bundler and Rails put these in bin/ for those who work on a project.
_DEVELOPMENT_TOOLS = frozenset(
    {"console", "setup", "bundle", "rails", "rake", "spring", "update", "yarn", "test", "rspec"}
    | {"rubocop", "brakeman", "importmap", "dev", "webpack", "webpack-dev-server", "vite"}
)

_Settings = defaultdict[str, list[str]]


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    return RubyLayout(tree, paths)


class RubyLayout(Layout):
    member_order = "linearized"
    imports_by_use = True
    constructors = ("initialize", method_key("new"))
    call_method = "call"
    receiver_name = "self"

    def __init__(self, tree: Tree, paths: Sequence[str]) -> None:
        self._paths = frozenset(paths)
        self._reader = ManifestReader(tree)
        self._constants: set[str] = set()
        self._files_in: dict[str, list[str]] = defaultdict(list)
        for path in sorted(paths):
            self._files_in[posixpath.dirname(path)].append(path)
        gemspecs = [
            path
            for path in sorted(tree.paths)
            if path.endswith(".gemspec") and _NOT_OURS.isdisjoint(path.split("/"))
        ]
        sites = {posixpath.dirname(path) for path in paths if path.split("/")[-1] == "config.ru"}
        folders = {folder for folder in sites if _NOT_OURS.isdisjoint(folder.split("/"))} | {""}
        manifests = dict.fromkeys(folders, "")
        manifests |= {posixpath.dirname(path): path for path in reversed(gemspecs)}
        self.packages = [self._package(*each) for each in sorted(manifests.items())]
        self._libraries = [join(package.folder, "lib") for package in self.packages]

    def namespace(self, path: str, declared: str) -> str:
        """The linker asks this of every file before any import, so names are noted here."""
        if declared in CORE and _NOT_LOADED.search(path):
            return f"{_KEY}{declared} in {path}"
        name = declared
        while name and name not in self._constants:
            self._constants.add(name)
            name = name.rpartition("::")[0]
        return _KEY + declared

    def locate(self, importer: str, module: str) -> str | None:
        if constant := split_constant_key(module):
            return self._constant(*constant)
        if module.startswith("."):
            roots = [posixpath.dirname(importer)]
        else:
            roots = [join(up, name) for up in folders_above(importer) for name in _LOAD_FOLDERS]
            roots += self._libraries
        file = module.removesuffix(".rb") + ".rb"
        return next(filter(self._paths.__contains__, (join(root, file) for root in roots)), None)

    def launched_by(self, command: Sequence[str], folder: str) -> Iterator[Launcher]:
        programs = set(map(posixpath.basename, command))
        is_rails_server = "rails" in programs and not programs.isdisjoint({"server", "s"})
        is_server = is_rails_server or not programs.isdisjoint(_RACK_SERVERS)
        if is_server and (rackup := join(folder, "config.ru")) in self._paths:
            yield Launcher("application", rackup, rackup)

    def external_name(self, module: str, member: str) -> str:
        constant = split_constant_key(module)
        return constant[0].replace("::", ".") if constant else super().external_name(module, member)

    def _constant(self, path: str, places: list[str]) -> str | None:
        head = path.partition("::")[0]
        place = next((each for each in places if f"{each}::{head}" in self._constants), "")
        name = f"{place}::{path}" if place else path
        return _KEY + name if name in self._constants else None

    def _package(self, folder: str, gemspec: str) -> Package:
        spec, gemfile = _settings(self._reader.text(gemspec)), join(folder, "Gemfile")
        name = "".join(spec["name"][:1]) or posixpath.basename(gemspec).removesuffix(".gemspec")
        runner = self._test_runner(folder)
        return Package(
            name,
            folder,
            gemspec or (gemfile if gemfile in self._reader.paths else ""),
            "ruby",
            " ".join(spec["summary"]),
            tuple(self._launchers(folder, gemspec, spec)),
            self._public_files(folder, name) if gemspec else (),
            (*self._commands(folder, runner), *task_commands(self._reader, folder)),
            f"{runner.command} {{path}}" if runner else "bundle exec ruby -Ilib -Itest {path}",
        )

    def _launchers(self, folder: str, gemspec: str, spec: _Settings) -> Iterator[Launcher]:
        bindir = "".join(spec["bindir"]) or "bin"
        for path in self._files_in[join(folder, "exe")] + self._files_in[join(folder, "bin")]:
            holder, name = path.split("/")[-2:]
            if (holder == bindir and name in spec["executables"]) or holder == "exe":
                yield Launcher("program", name, path, manifest=gemspec)
            elif name not in _DEVELOPMENT_TOOLS:
                yield Launcher("program", path, path)
        if (rackup := join(folder, "config.ru")) in self._paths:
            yield Launcher("application", rackup, rackup)

    def _public_files(self, folder: str, name: str) -> tuple[str, ...]:
        """The file that is required by the gem's name, and those in the folder named for it."""
        library = join(folder, "lib")
        stems = [join(library, name), join(library, name.replace("-", "/"))]
        fronts = [f"{stem}.rb" for stem in stems if f"{stem}.rb" in self._paths]
        fronts = list(dict.fromkeys(fronts)) or self._files_in[library]
        return (*fronts, *[path for front in fronts for path in self._files_in[front[:-3]]])

    def _commands(self, folder: str, runner: Command | None) -> Iterator[Command]:
        gemfile, rakefile = join(folder, "Gemfile"), join(folder, "Rakefile")
        if gemfile in self._reader.paths:
            yield Command("install", "bundle install", gemfile)
        if runner:
            yield runner
        elif re.search(r"TestTask|task\W+test\b", self._reader.code(rakefile)):
            yield Command("test", "bundle exec rake test", rakefile)
        if (rails := join(folder, "bin/rails")) in self._reader.paths:
            yield Command("run", "bin/rails server", rails)
        elif (rackup := join(folder, "config.ru")) in self._paths:
            yield Command("run", "bundle exec rackup", rackup)

    def _test_runner(self, folder: str) -> Command | None:
        for marker, command in (
            (".rspec", "bundle exec rspec"),
            ("spec/spec_helper.rb", "bundle exec rspec"),
            ("bin/rails", "bin/rails test"),
        ):
            if (path := join(folder, marker)) in self._reader.paths:
                return Command("test", command, path)
        return None


def _settings(gemspec: str) -> _Settings:
    """The plain strings that a gemspec assigns or appends to each of its settings."""
    settings: _Settings = defaultdict(list)
    root = parse("ruby", gemspec.encode())
    for node in descendants(root, "assignment", "operator_assignment", "binary"):
        setting, value = node.children[0].child_by_field_name("method"), node.children[-1]
        for string in descendants(node, "string", "bare_string"):
            is_plain = [part.type for part in parts(string)] == ["string_content"]
            # A string that is an argument, as in `File.read("x")`, is not the value.
            if is_plain and (value.type != "call" or string == value.children[0]):
                settings[text(setting)].append(text(parts(string)[0]))
    return settings
