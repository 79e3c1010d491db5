"""The outside systems that a repository's services talk to, and which of them must be there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from posixpath import basename
from typing import Literal, NamedTuple, get_args

from cartographer.analysis.codebase import Codebase, grouped, is_within
from cartographer.analysis.documents import find_readme
from cartographer.analysis.entries import Entry
from cartographer.analysis.running.configuration import Configuration
from cartographer.analysis.running.homes import FOR_TESTS, Homes
from cartographer.analysis.running.services import Program, is_library
from cartographer.analysis.running.systems import (
    image_name,
    is_database_address,
    kind_of_image,
    kind_of_key,
    kind_of_value,
    system,
    systems,
)
from cartographer.frameworks.patterns import matches
from cartographer.records.configuration import SettingUse
from cartographer.records.deployment import Deployment
from cartographer.records.operations import Need
from cartographer.wording import Wording

Basis = Literal["deployed", "example", "default", "used", "declared", "offered", "named", "stated"]
_STRONGEST_FIRST = get_args(Basis)
_RIVALS = frozenset({"postgres", "mysql", "sqlserver", "oracle"})
PLAIN_COMPOSE = "{,docker-}compose.{yml,yaml}"


class Sign(NamedTuple):
    kind: str
    basis: Basis
    file: str
    line: int
    name: str  # Of the container, the library or the setting.


class Needs:
    def __init__(
        self, codebase: Codebase, programs: Sequence[Program], entries: Sequence[Entry]
    ) -> None:
        self._is_application = programs or (codebase.graph.entities and not is_library(entries))
        self._codebase, self._programs = codebase, programs
        self._configuration = codebase.shared(Configuration)
        self._image_of = codebase.shared(Homes).image_of

    @cached_property
    def signs(self) -> Mapping[str, Sequence[Sign]]:
        """By kind, the strongest first. A library needs nothing, whatever it can talk to."""
        sources = (self._containers, self._clients, self._settings, self._databases_in_readme)
        found = [sign for source in sources if self._is_application for sign in source()]
        # A README may name a database for any reason, and imported drivers say which are meant.
        if any(sign.basis == "used" and sign.kind in _RIVALS for sign in found):
            found = [sign for sign in found if sign.basis != "stated"]
        return grouped(sorted(found, key=_strength), lambda sign: sign.kind)

    def described(self, words: Wording) -> tuple[Need, ...]:
        needs = [
            Need(
                kind,
                not self._is_required(kind),
                signs[0].file,
                signs[0].line,
                system(kind).title,
                _evidence(signs[0], words),
                system(kind).embedded,
                self._keys(kind),
            )
            for kind, signs in self.signs.items()
        ]
        return tuple(sorted(needs, key=lambda n: (n.optional, not system(n.kind).database, n.kind)))

    # Evidence

    def _containers(self) -> Iterator[Sign]:
        for each in self._codebase.graph.deployments:
            if each.kind != "dockerfile" and (kind := self.kind_of(each)):
                basis: Basis = "deployed" if self._runs_by_default(each, kind) else "offered"
                yield Sign(kind, basis, each.file, each.line, each.name)

    def kind_of(self, container: Deployment) -> str:
        """An image of the project's own making is known by the variable that holds its address."""
        return kind_of_image(self._image_of(container)) or self._addressed.get(container.name, "")

    @cached_property
    def _addressed(self) -> Mapping[str, str]:
        own = [each for program in self._programs for each in program.deployments]
        return {
            variable.host: kind
            for each in own
            for variable in each.environment
            if system(kind := kind_of_key(variable.name)).port
            if all(variable.host != other.name for other in own)
        }

    def _runs_by_default(self, container: Deployment, kind: str) -> bool:
        """Where there are only variants, such as one for each database, it must be in them all."""
        main = self._main_files
        is_stand_in = matches(image_name(self._image_of(container)), system(kind).stand_ins)
        if is_stand_in or container.optional or container.file not in main:
            return False
        # Rival databases beside one program are there for trying out each option.
        is_one_program = len({p.folder for p in self._programs if p.kind != "client"}) == 1
        is_trial = is_one_program and len(main[container.file] & _RIVALS) > 1
        return not is_trial and all(kind in kinds for kinds in main.values())

    @cached_property
    def _main_files(self) -> Mapping[str, set[str]]:
        """The files that deploy the system by default, each with the kinds that it runs."""
        deployments = [each for each in self._codebase.graph.deployments if not each.optional]
        own = {each.file for program in self._programs for each in program.deployments}
        for manifest in ("aspire", "compose"):
            by_file = grouped((d for d in deployments if d.kind == manifest), lambda d: d.file)
            # Away from the top, a file that runs none of the project only sets up some option.
            files = [file for file in by_file if file in own or "/" not in file]
            files = [file for file in files if matches(basename(file), PLAIN_COMPOSE)] or files
            if files:
                top = min(file.count("/") for file in files)
                files = [file for file in files if file.count("/") == top]
                return {file: set(map(self.kind_of, by_file[file])) for file in files}
        workloads = [each for each in deployments if each.kind == "kubernetes"]
        kinds = set(map(self.kind_of, workloads))
        return {each.file: kinds for each in workloads}

    def _clients(self) -> Iterator[Sign]:
        codebase = self._codebase
        for each in codebase.graph.clients:
            is_own = each.file in codebase.subject or each.declared
            if is_own and is_within(each.file, codebase.focus) and not FOR_TESTS.search(each.file):
                basis: Basis = "declared" if each.declared else "used"
                yield Sign(each.kind, basis, each.file, each.line, each.library)

    def _settings(self) -> Iterator[Sign]:
        for name, uses in self._configuration.uses.items():
            for use in () if "TEST" in name.upper() else uses:
                place = use.file, use.line, name
                if use.default and (kind := kind_of_value(name, use.default)):
                    yield Sign(kind, "default", *place)
                elif use.origin == "code" and self._falls_back_on_file(name, use):
                    yield Sign("sqlite", "default", *place)
                elif use.sample and (kind := kind_of_value(name, use.sample)):
                    yield Sign(kind, "example" if use.origin == "example" else "named", *place)
                elif kind := kind_of_key(name):
                    yield Sign(kind, "named", *place)

    def _databases_in_readme(self) -> Iterator[Sign]:
        """Some frameworks bring every driver, so that nothing else shows which is meant."""
        path, text = find_readme(self._codebase, self._codebase.focus)
        for kind, known in systems().items() if self._codebase.graph.entities else ():
            if known.database and (found := re.search(rf"\b{known.title}\b", text)):
                yield Sign(kind, "stated", path, text.count("\n", 0, found.start()) + 1, path)

    def _falls_back_on_file(self, key: str, use: SettingUse) -> bool:
        """The address of a SQLite file is usually computed, so the default's text is not known."""
        if not is_database_address(key):
            return False
        statement = self._codebase.lines(use.file)[use.line - 1 : use.line + 2]
        return any("sqlite:/" in line for line in statement)

    # What is required

    def _is_required(self, kind: str) -> bool:
        signs, known = self.signs[kind], system(kind)
        is_deployed = signs[0].basis == "deployed"
        if known.database:
            is_second = is_deployed and not system(self._database).embedded
            return kind == self._database or (is_second and self._is_depended_on(signs[0].name))
        is_vital = any(matches(s.name, known.vital) for s in signs if s.basis != "offered")
        is_insisted_on = any(self._configuration.setting(key).required for key in self._keys(kind))
        return is_deployed or ((is_vital or is_insisted_on) and not self._has_switch(kind))

    def _has_switch(self, kind: str) -> bool:
        switches = tuple(f"{word}_enabled" for word in system(kind).words)
        return any(name.lower().endswith(switches) for name in self._configuration.uses)

    @cached_property
    def _database(self) -> str:
        """The one that holds the data under default settings, if that can be told."""
        kinds = [kind for kind in self.signs if system(kind).database]

        def having(*bases: Basis) -> list[str]:
            return [k for k in kinds if any(sign.basis in bases for sign in self.signs[k])]

        driven = having("used", "declared")
        # A setup that brings other outside systems would also bring a database that it needs.
        if any(signs[0].basis == "deployed" for signs in self.signs.values()):
            driven = [k for k in driven if system(k).embedded or k in having("deployed", "offered")]
        embedded = [kind for kind in driven if system(kind).embedded]
        any_kind = kinds if self._codebase.graph.entities else []
        # With a driver for many and no word on which, a program starts on the one that it embeds.
        stated = having("example"), having("default"), having("deployed")
        choices = (*stated, driven, embedded, any_kind)
        return next((chosen[0] for chosen in choices if len(chosen) == 1), "")

    def _is_depended_on(self, container: str) -> bool:
        return any(container in each.depends_on for p in self._programs for each in p.deployments)

    def _keys(self, kind: str) -> tuple[str, ...]:
        names = [name for name in self._configuration.uses if "TEST" not in name.upper()]
        general = filter(is_database_address, names) if kind == self._database else ()
        own = (name for name in names if kind_of_key(name) == kind)
        return tuple(sorted({*general, *own}, key=lambda name: (len(name), name)))


def _strength(sign: Sign) -> tuple[int, bool, int, int]:
    """The strongest first. Of several setups, the plainest has the shortest name."""
    variant = len(sign.file) if sign.basis in ("deployed", "offered") else 0
    is_for_tests = bool(FOR_TESTS.search(sign.file))
    return _STRONGEST_FIRST.index(sign.basis), is_for_tests, sign.file.count("/"), variant


def _evidence(sign: Sign, words: Wording) -> str:
    match sign.basis:
        case "deployed":
            return words.say("It is deployed as `{name}`.", name=sign.name)
        case "offered":
            return words.say("One setup runs it as `{name}`.", name=sign.name)
        case "example":
            return words.say("The example for `{name}` names it.", name=sign.name)
        case "default":
            return words.say("It is the default of `{name}`.", name=sign.name)
        case "used":
            return words.say("The code uses `{name}`.", name=sign.name)
        case "declared":
            return words.say("A manifest depends on `{name}`.", name=sign.name)
        case "named":
            return words.say("The setting `{name}` is for it.", name=sign.name)
        case "stated":
            return words.say("`{name}` names it.", name=sign.name)
