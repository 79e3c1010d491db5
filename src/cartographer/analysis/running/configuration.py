"""Each setting once, from all the places that read or list it."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from posixpath import basename

from msgspec.structs import replace

from cartographer.analysis.codebase import Codebase, grouped, is_within
from cartographer.analysis.documents import read_readme
from cartographer.analysis.excerpts import first_sentence
from cartographer.analysis.running.documented import documented_keys
from cartographer.analysis.running.homes import FOR_TESTS, Homes
from cartographer.analysis.running.start_up import StartUp
from cartographer.frameworks.patterns import matches
from cartographer.records.configuration import SettingUse, is_key
from cartographer.records.operations import Need, Setting

# The operating system or a tool sets these, and not an operator.
_AUTOMATIC = (
    "{HOME,HOMEDRIVE,HOMEPATH,PATH,PATHEXT,USER,USERPROFILE,SHELL,OSTYPE,TERM,TERM_*,PWD,COMP_*}",
    "{APPDATA,LOCALAPPDATA,DEV,PROD,SSR,BUNDLE_GEMFILE,PYTHONUNBUFFERED,PYTHONSTARTUP}",
    "{ProgramData,ProgramFiles*,PROGRAMDATA,PROGRAMFILES*,SystemRoot,SYSTEMROOT,WINDIR,COMSPEC}",
    "{npm_package_*,npm_lifecycle_event,PYTEST_CURRENT_TEST,JEST_WORKER_ID,VITEST}",
)
# Any program may heed these, so they say little about the project.
_AMBIENT = (
    "{USERNAME,LANG,TMPDIR,TEMP,CI,EDITOR,PAGER,HOSTNAME,NO_COLOR,LC_*,TZ}",
    "{XDG_*,NODE_ENV,MODE,DJANGO_SETTINGS_MODULE}",
)
_TEST_TOOLS = re.compile(r"(?:^|/)(?:test(?:utils?|helpers?)?|e2e|cypress|playwright)/")
_ORIGINS = ("code", "file", "example")


class Configuration:
    """The settings that the code reads or a file lists. Get it from `codebase.shared`."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    @cached_property
    def uses(self) -> Mapping[str, Sequence[SettingUse]]:
        """By key, with the code's reads first. What only tools and scripts read is left out."""
        own = list(filter(self._is_own, self._codebase.graph.settings))
        own += list(documented_keys(self._codebase, own))
        own += filter(self._is_own, self._deployed)
        ordered = sorted(own, key=lambda u: (_ORIGINS.index(u.origin), u.file, u.line, u.name))
        groups = grouped(ordered, lambda use: _identity(use.name)).values()
        separator = "__" if self._is_set_by_variables(own) else ":"
        named = ((uses[0].name.replace(":", separator), uses) for uses in groups)
        return {name: uses for name, uses in named if not matches(name, _AUTOMATIC)}

    def _is_set_by_variables(self, uses: Sequence[SettingUse]) -> bool:
        """Whether the project itself sets .NET's `A:B` as the variable `A__B`."""
        keys = {_identity(use.name) for use in uses if ":" in use.name}
        is_hosted = any(each.kind == "aspire" for each in self._codebase.graph.deployments)
        return is_hosted or any(use.name.lower() in keys for use in uses)

    @cached_property
    def _deployed(self) -> Sequence[SettingUse]:
        """What the project's own containers are given. A framework may be the one to read it."""
        homes = self._codebase.shared(Homes)
        return [
            SettingUse(variable.name, each.file, variable.line, "example")
            for each in self._codebase.graph.deployments
            if each.kind == "compose" and homes.of(each) is not None
            if not FOR_TESTS.search(each.name)
            for variable in each.environment
            if is_key(variable.name)
        ]

    def named(self, name: str) -> str | None:
        """The key that a typed name stands for."""
        return next((key for key in self.uses if _identity(key) == _identity(name)), None)

    def setting(self, name: str) -> Setting:
        uses = self.uses[name]
        # A file of settings overrides what the code falls back on.
        stated = [use for use in uses if use.origin == "file" and use.default is not None]
        stated = stated or [use for use in uses if use.default is not None]
        if any(use.required for use in uses):
            stated = [use for use in stated if use.default]
        defaults = {use.default for use in stated}
        # A file that also reads the key without failing has usually checked it first.
        checked = {use.file for use in uses if use.origin == "code" and not use.required}
        insisting = [use for use in uses if use.required and use.file not in checked]
        # What Compose insists on for itself, such as an image's tag, is nothing to the program.
        if all(use.origin == "example" and use not in self._deployed for use in uses):
            insisting = []
        start_up = self._codebase.shared(StartUp)
        reads = [use for use in uses if use.origin == "code"]
        fails = any(map(start_up.includes, insisting)) or any(map(start_up.checks, reads))
        required = fails and not stated
        first = (insisting if required and not reads else stated or reads or uses)[0]
        return Setting(
            name,
            defaults.pop() if len(defaults) == 1 else None,
            required,
            first.file,
            first.line,
            summary=next((first_sentence(use.comment) for use in uses if use.comment), ""),
            reads=len({(use.file, use.line) for use in reads}),
        )

    def ranked(self, needs: Sequence[Need]) -> tuple[Setting, ...]:
        """The required ones first, and then those that the project itself sets or shows."""
        if not self.uses:
            return ()
        codebase = self._codebase
        deployed = {each.name for d in codebase.graph.deployments for each in d.environment}
        words = re.findall(r"[\w.-]*\w", read_readme(codebase, codebase.focus))
        shown = {word for word in words if word.isupper() or not word.isalpha()}
        addresses = {key for need in needs if not need.optional for key in need.settings}

        def weight(setting: Setting) -> float:
            is_example = any(use.sample for use in self.uses[setting.name])
            signs = (setting.name in deployed, setting.name in shown, is_example, setting.reads > 0)
            bonus = 2 * (setting.name in addresses) - 3 * matches(setting.name, _AMBIENT)
            return sum(signs) + bonus + min(setting.reads, 5) / 10

        settings = [self.completed(name, needs) for name in self.uses]
        return tuple(sorted(settings, key=lambda s: (not s.required, -weight(s), s.name)))

    def completed(self, name: str, needs: Sequence[Need]) -> Setting:
        """A key is required too if it alone says where a required system is, with no default."""
        setting = self.setting(name)
        is_only_address = any(
            need.settings[:1] == (name,) and name.upper().endswith(("_URL", "_URI"))
            for need in needs
            if not (need.optional or need.embedded) and len(need.settings) == 1
        )
        has_fallback = any(use.default is not None or use.fallback for use in self.uses[name])
        return replace(setting, required=True) if is_only_address and not has_fallback else setting

    def _is_own(self, use: SettingUse) -> bool:
        codebase = self._codebase
        file = codebase.files.get(use.file)
        if use.origin != "code" or file is None:
            return is_within(use.file, codebase.focus) and not FOR_TESTS.search(use.file)
        # A framework's own configuration is code that no other code imports.
        is_configuration = file.role == "script" and _configures_framework(use.file)
        is_test = use.symbol in codebase.symbols and codebase.symbols[use.symbol].test
        is_test = is_test or bool(_TEST_TOOLS.search(use.file.removeprefix(codebase.focus)))
        is_own = (file.role == "source" or is_configuration) and not is_test
        return is_own and is_within(use.file, codebase.focus)


def _identity(name: str) -> str:
    """Spring and .NET match their keys loosely. A plain variable is exact."""
    if "." in name:
        return name.lower().replace("-", "").replace("_", "")
    return name.lower().replace(":", "__") if "__" in name or ":" in name else name


def _configures_framework(path: str) -> bool:
    starts = ("next.config", "nuxt.config", "astro.config", "svelte.config", "gunicorn")
    name = basename(path)
    return "/config/" in f"/{path}" or name.startswith(starts) or name.endswith("settings.py")
