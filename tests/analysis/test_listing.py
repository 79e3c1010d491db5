"""What the map's list of files says of each key symbol's users and uses."""

import cartographer
from tests.running import TIDES


def neighbours(root, name):
    files = cartographer.map_repo(root).files
    (found,) = (
        joined
        for listing in files
        for symbol, joined in zip(listing.symbols, listing.neighbours, strict=True)
        if symbol.symbol == name
    )
    users, uses = (
        [f"{files[other.file].file}::{other.symbol}" for other in others]
        for others in (found.users, found.uses)
    )
    return users, found.user_count, uses


def test_a_function_has_its_callers_and_callees(repo):
    assert neighbours(repo(TIDES), "render") == (
        ["tides/cli.py::main"],
        1,
        ["tides/report.py::row"],
    )


def test_a_type_is_not_joined_to_its_own_members(repo):
    assert neighbours(repo(TIDES), "Table") == (["tides/cli.py::main"], 1, [])


def test_many_users_are_cut_and_counted(repo):
    callers = "".join(f"def use{n}():\n    render([])\n" for n in range(20))
    root = repo(f"{TIDES}--- tides/many.py\nfrom tides.report import render\n{callers}")
    users, count, _ = neighbours(root, "render")
    assert (len(users), count) == (5, 21)
    assert "tides/cli.py::main" in users
