"""What it takes to run a repository: its services, their needs, its settings and its commands."""

from collections.abc import Sequence
from typing import NamedTuple

from cartographer.analysis.codebase import Codebase
from cartographer.analysis.entries import Entry
from cartographer.analysis.running.commands import choose_commands
from cartographer.analysis.running.configuration import Configuration
from cartographer.analysis.running.guides import find_guides
from cartographer.analysis.running.needs import Needs
from cartographer.analysis.running.services import find_services
from cartographer.analysis.running.wiring import Wiring
from cartographer.records.layout import Command
from cartographer.records.operations import Guide, Need, Service, Setting
from cartographer.wording import Wording


class Running(NamedTuple):
    services: tuple[Service, ...]
    needs: tuple[Need, ...]
    configuration: tuple[Setting, ...]
    commands: tuple[Command, ...]
    guides: tuple[Guide, ...]
    entries: list[Entry]  # Where each service starts.


def describe_running(codebase: Codebase, entries: Sequence[Entry], words: Wording) -> Running:
    programs = find_services(codebase, entries)
    needs = Needs(codebase, programs, entries)
    described = needs.described(words)
    guides = find_guides(codebase)
    return Running(
        Wiring(codebase, programs, needs).services(),
        described,
        codebase.shared(Configuration).ranked(described),
        choose_commands(codebase, programs, described, guides, entries),
        guides,
        [program.entry for program in programs if program.entry],
    )
