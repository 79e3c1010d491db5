"""`where` in an application: other kinds of file, routes and past commits."""

import subprocess

import pytest

import cartographer

SHOP = """
    --- shop/cart.py
    def cart_total(cart, limit):
        return min(sum(cart), limit)
    --- shop/web.py
    from flask import Flask

    app = Flask(__name__)

    @app.get("/v2/b/<key>")
    def show(key):
        return key
    --- shop/proto/stock.proto
    syntax = "proto3";
    message Warehouse { string aisle = 1; }
    --- deploy/cart.yaml
    kind: Deployment
    resources:
      limits:
        memory: 64Mi
    --- docs/refunds.md
    # Refunds
    A refund takes five days.
    --- secrets.yaml
    walrus: tusk
    --- package-lock.json
    {"name": "walrus"}
"""


@pytest.mark.parametrize(
    ("task", "file", "line"),
    [
        ("raise the memory limit of the cart service", "deploy/cart.yaml", 4),
        ("give a warehouse a second aisle", "shop/proto/stock.proto", 2),
        ("say in the docs that it takes seven days", "docs/refunds.md", 2),
        ("the cart total is wrong", "shop/cart.py", 1),
    ],
)
def test_a_task_finds_its_kind_of_file(repo, task, file, line):
    place = cartographer.index_repo(repo(SHOP)).where(task).places[0]
    assert (place.file, place.line) == (file, line)


def test_an_address_finds_its_handler(repo):
    place = cartographer.index_repo(repo(SHOP)).where("GET /v2/b/7 ignores the cart").places[0]
    assert place.symbol == "show"
    assert "The task names a route of `show`." in place.reasons


def test_credentials_and_lock_files_are_not_searched(repo):
    assert cartographer.index_repo(repo(SHOP)).where("walrus").places == ()


def test_a_map_for_a_task_starts_in_code(repo):
    onboarding = cartographer.map_repo(repo(SHOP), task="raise the memory limit of the cart")
    assert onboarding.first_changes[0].file == "shop/cart.py"


def test_history_finds_a_file_by_the_words_of_its_commits(repo):
    folder = repo(SHOP)
    assert "no history" in cartographer.index_repo(folder).where("cart", history=True).note

    def git(*arguments):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.invalid"]
        subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)

    git("init")
    git("add", ".")
    git("commit", "-m", "Start")
    (folder / "shop/cart.py").write_text("def cart_total(cart):\n    return sum(cart)\n")
    git("commit", "-am", "Stop overcharging customers")
    index = cartographer.index_repo(folder)
    assert index.where("customers are overcharged").places == ()
    place = index.where("customers are overcharged", history=True).places[0]
    assert place.file == "shop/cart.py"
    assert place.reasons == ("Earlier commits with like subjects changed it.",)
