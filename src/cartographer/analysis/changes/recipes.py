"""Tells how to add a member to a family: what to copy, where to register it, how to test it."""

from msgspec import Struct

from cartographer.analysis.changes.candidates import opening_of
from cartographer.analysis.changes.families import Family, implemented_methods
from cartographer.analysis.changes.samples import copy_test, place_test
from cartographer.analysis.codebase import Codebase
from cartographer.analysis.excerpts import listed
from cartographer.analysis.impact import describe_impact
from cartographer.analysis.names import folder_of, short_name, shown_name, stem
from cartographer.analysis.testing.suite import Suite
from cartographer.records.graph import Symbol
from cartographer.records.map import FirstChange, Move, Place
from cartographer.wording import Wording

_MOST_METHODS = 4


class Example(Struct, frozen=True):
    """The member to copy."""

    family: Family
    symbol: Symbol
    name: str  # What other code calls it.
    naming: Place | None  # The line that gives a command its name.
    registered: tuple[Place, ...]
    imported: Place | None  # Where the first file that registers it imports it.
    used: Place | None  # Where it comes into use, if nothing lists it with the others.
    test: Place | None  # The test to copy.
    has_own_file: bool

    @property
    def is_known_by_file(self) -> bool:
        """Whether the members share one name, so that only their files tell them apart."""
        return (
            self.symbol.kind != "module" and self.name == stem(self.symbol.file) != self.symbol.name
        )


def write_recipe(codebase: Codebase, example: Example, words: Wording) -> FirstChange:
    suite, family, symbol = codebase.shared(Suite), example.family, example.symbol
    title, why = _introduce(example, words)
    if example.test:
        test = copy_test(suite, example.test, example.name, words)
    else:
        test = place_test(suite, symbol.file, symbol.name, words)
    impact = words.say("Nothing depends on a new one, so it can break little.")
    if family.head and family.kind == "base":
        impact += " " + describe_impact(codebase, family.head, words)
    moves = [_copy_move(codebase, example, words), *_register_moves(example, words)]
    return FirstChange(
        title,
        symbol.file,
        symbol.line,
        "extend",
        why,
        (*moves, test.move),
        impact,
        test.file,
        test.command,
        opening_of(codebase, symbol),
    )


def _introduce(example: Example, words: Wording) -> tuple[str, str]:
    family = example.family
    facts = {"name": family.name, "n": f"{len(family.members):,}"}
    match family.kind:
        case "command":
            title = words.say("Add a command")
            why = words.say("The project has {n} commands, all declared in one way.", **facts)
        case "base":
            title = words.say("Add another `{name}`", **facts)
            if family.name == "Base":
                title = words.say("Add a type like `{name}`", name=example.symbol.name)
            why = words.say("{n} types build on `{name}`, and one more can join them.", **facts)
        case "table":
            title = words.say("Add a function to the table in `{name}`", **facts)
            why = words.say("`{name}` lists {n} functions that are used alike.", **facts)
        case "folder":
            title = words.say("Add a file to `{name}`", **facts)
            why = words.say("{n} files in `{name}` follow one pattern.", **facts)
    return title, why


def _copy_move(codebase: Codebase, example: Example, words: Wording) -> Move:
    symbol = example.symbol
    facts = {"name": shown_name(symbol), "file": symbol.file}
    if not example.has_own_file:
        text = words.say("Copy `{name}` within its file, under a new name.", **facts)
    elif _has_own_folder(example):
        text = words.say(
            "Copy the folder `{folder}` to a new one beside it, and rename `{name}`.",
            folder=folder_of(symbol.file),
            **facts,
        )
    elif symbol.kind == "module" or example.is_known_by_file:
        text = words.say("Copy `{file}` to a new file in the same folder.", **facts)
    else:
        text = words.say("Copy `{name}` to a new file beside its own, under a new name.", **facts)
    if methods := implemented_methods(codebase, symbol)[:_MOST_METHODS]:
        names = listed(f"`{short_name(method)}`" for method in methods)
        text += " " + words.say("Put your own behaviour in {methods}.", methods=names)
    return Move(text, Place(symbol.file, symbol.line))


def _has_own_folder(example: Example) -> bool:
    """Whether the member is alone in its folder, as others are in the folders beside it."""
    folder = folder_of(example.symbol.file)
    others = {folder_of(m.file) for m in example.family.members if m != example.symbol}
    has_neighbours = sum(folder_of(other) == folder_of(folder) for other in others) > 1
    return has_neighbours and folder not in others and stem(example.symbol.file) == stem(folder)


def _register_moves(example: Example, words: Wording) -> list[Move]:
    symbol, name = example.symbol, example.name
    if start := example.family.starts.get(symbol.id):
        if example.naming:
            text = words.say("This line names it `{label}`. Choose a new name.", label=start.name)
        else:
            text = words.say("Its name, `{label}`, comes from its file or class.", label=start.name)
        added = words.say("It is added to the others here. Add yours.")
        return [Move(text, example.naming), *(Move(added, place) for place in example.registered)]
    if example.registered:
        text = words.say("`{name}` is listed here with the others. Add yours.", name=name)
        importing = words.say("Import yours as `{name}` is imported here.", name=name)
        moves = [Move(importing, example.imported)] if example.imported else []
        return moves + [Move(text, place) for place in example.registered]
    if example.used:
        text = words.say("`{name}` comes into use here. Do the same for yours.", name=name)
        return [Move(text, example.used)]
    if example.is_known_by_file:
        return [
            Move(
                words.say(
                    "They seem to be loaded by file name, so keep the name `{name}`.",
                    name=symbol.name,
                )
            )
        ]
    text = words.say(
        "No list of them was found. Search for `{name}` to see how one comes into use.", name=name
    )
    return [Move(text)]
