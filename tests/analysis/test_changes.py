"""First changes, suggested for small real repositories."""

import subprocess
import sys

import pytest

import cartographer
from tests.support import write_repo

LINTER = """
    --- pyproject.toml
    [project]
    name = "lint"
    scripts = { lint = "lint.cli:main" }
    [tool.pytest.ini_options]
    pythonpath = ["."]
    --- lint/__init__.py
    --- lint/cli.py
    from lint.rules import RULES

    def main(text):
        lines = split_lines(text)
        return [rule().check(line) for rule in RULES for line in lines]

    def split_lines(text):
        if not text:
            return []
        return text.split("\\n")

    def banner(name):
        return name.center(80)
    --- lint/rules/__init__.py
    from lint.rules.tabs import Tabs
    from lint.rules.length import Length
    from lint.rules.spaces import Spaces

    RULES = [
        Length,
        Spaces,
        Tabs,
    ]
    --- lint/rules/base.py
    class Rule:
        def check(self, line):
            raise NotImplementedError
    --- lint/rules/length.py
    from lint.rules.base import Rule

    class Length(Rule):
        def check(self, line):
            return len(line) > 80
    --- lint/rules/spaces.py
    from lint.rules.base import Rule

    class Spaces(Rule):
        def check(self, line):
            return line.endswith(" ")
    --- lint/rules/tabs.py
    from lint.rules.base import Rule

    class Tabs(Rule):
        def check(self, line):
            return "\\t" in line
    --- tests/test_spaces.py
    from lint.rules.spaces import Spaces

    def test_trailing():
        assert Spaces().check("a ")
    --- tests/test_cli.py
    from lint.cli import banner, main

    def test_main():
        assert main("") == []

    def test_banner():
        assert len(banner("a")) == 80
"""


def changes_of(folder):
    return cartographer.map_repo(folder).first_changes


def places(change):
    return [f"{move.at.file}:{move.at.line}" for move in change.moves if move.at]


def test_the_suggestions_differ_in_kind(repo):
    assert [change.kind for change in changes_of(repo(LINTER))[:2]] == ["extend", "test"]


def test_a_family_comes_with_a_tested_member_its_registration_and_its_test(repo):
    change = changes_of(repo(LINTER))[0]
    assert change.title == "Add another `Rule`"
    assert places(change) == [
        "lint/rules/spaces.py:3",
        "lint/rules/__init__.py:3",
        "lint/rules/__init__.py:7",
        "tests/test_spaces.py:3",
    ]
    assert "`check`" in change.moves[0].text


@pytest.mark.parametrize("name", ["test_spaces.py", "test_spaces $(exit) it's.py"])
def test_the_command_runs_the_test_whatever_its_name(repo, name):
    folder = repo(LINTER.replace("test_spaces.py", name))
    arguments = changes_of(folder)[0].test_command.partition("pytest")[2]
    command = f'"$0" -m pytest -p no:cacheprovider {arguments}'
    run = subprocess.run(["sh", "-c", command, sys.executable], cwd=folder, capture_output=True)
    assert b"1 passed" in run.stdout


def test_members_that_are_listed_in_strings_are_found_by_their_text(repo):
    head, _, rest = LINTER.partition("    from lint.rules.tabs import Tabs\n")
    settings = """\
    RULES = []
    --- lint/settings.py
    ENABLED = [
        "lint.rules.length.Length",
        "lint.rules.spaces.Spaces",
    ]
"""
    folder = repo(head + settings + rest.partition("    ]\n")[2])
    assert "lint/settings.py:3" in places(changes_of(folder)[0])


def test_a_function_that_no_test_mentions_is_offered_for_testing(repo):
    change = changes_of(repo(LINTER))[1]
    assert (change.title, change.line) == ("Add a test for `split_lines`", 7)
    assert change.test_file == "tests/test_cli.py"
    assert change.impact == "1 place in the source uses `split_lines`."


def test_a_mention_in_any_test_rules_a_function_out(repo):
    folder = repo(LINTER + "    --- tests/test_far.py\n    def test_split_lines(): ...\n")
    assert not [change for change in changes_of(folder) if change.kind == "test"]


def test_errors_are_no_family_to_extend(repo):
    errors = "".join(
        f"class {name}(AppError):\n    def show(self):\n        return 1\n" for name in "ABCD"
    )
    folder = repo(f"--- app.py\nclass AppError(Exception):\n    def show(self): ...\n{errors}")
    assert not [change for change in changes_of(folder) if change.kind == "extend"]


def test_a_repository_without_tests_is_told_so_and_given_no_command(repo):
    folder = repo("""
        --- tides.py
        def height(hour):
            if hour < 6:
                return hour
            return 12 - hour

        def label(height):
            if height > 4:
                return "high"
            return "low"

        if __name__ == "__main__":
            print(label(height(3)))
    """)
    first = changes_of(folder)[0]
    assert first.kind == "test"
    assert "No tests were found" in first.why
    assert first.test_command == first.test_file == ""


def test_a_route_is_paired_with_the_test_that_requests_its_address(repo):
    folder = repo("""
        --- shop/__init__.py
        --- shop/web.py
        from flask import Flask

        app = Flask(__name__)

        @app.get("/orders/<key>")
        def show(key):
            return key

        @app.delete("/orders/<key>")
        def cancel(key):
            return key
        --- tests/test_orders.py
        def test_listing(client):
            client.get("/orders")

        def test_removal(client):
            client.delete("/orders/7")
    """)
    change = changes_of(folder)[0]
    assert change.title == "Add an endpoint like `DELETE /orders/{key}`"
    assert places(change) == ["shop/web.py:10", "shop/web.py:9", "tests/test_orders.py:4"]


def test_files_that_define_the_same_function_are_a_family(repo):
    names = ["braces", "colons", "commas", "hyphens", "quotes"]
    rules = "".join(f"--- rules/{name}.py\ndef check(line):\n    return line\n" for name in names)
    change = changes_of(repo(rules))[0]
    assert (change.title, change.file) == ("Add a file to `rules`", "rules/braces.py")


@pytest.mark.parametrize(("prefix", "is_family"), [("do_", True), ("", False)])
def test_listed_functions_are_a_family_only_if_they_are_named_alike(repo, prefix, is_family):
    names = [prefix + name for name in ("upper", "lower", "trim", "title", "center")]
    functions = "".join(f"def {name}(text):\n    return text\n" for name in names)
    folder = repo(f"--- filters.py\n{functions}FILTERS = [{', '.join(names)}]\n")
    assert any(change.kind == "extend" for change in changes_of(folder)) == is_family


def test_a_new_test_gets_its_own_file_where_each_package_keeps_its_tests(repo):
    folder = repo("""
        --- go.mod
        module example.com/tides
        --- main.go
        package main

        import "example.com/tides/sea"

        func main() { sea.Height(3) }
        --- sea/height.go
        package sea

        func Height(hour int) int {
            if hour < 6 {
                return hour
            }
            return 12 - hour
        }
        --- moon/phase.go
        package moon
        --- moon/phase_test.go
        package moon

        func TestPhase(t *testing.T) {}
    """)
    change = changes_of(folder)[0]
    assert "`sea/height_test.go`" in change.moves[-1].text
    assert (places(change)[-1], change.test_command) == ("moon/phase_test.go:3", "go test ./...")


def test_neither_a_helper_nor_a_test_in_another_language_is_the_place_for_a_test(repo):
    folder = repo("""
        --- tides.py
        def height(hour):
            if hour < 6:
                return hour
            return 12 - hour
        --- tests/tides.test.js
        test("tides", () => {})
        --- tests/test_helpers.py
        import tides
        --- tests/test_moon.py
        def test_phase(): ...
    """)
    assert changes_of(folder)[0].test_file == "tests/test_moon.py"


def test_every_line_that_registers_a_member_is_named(repo):
    second_list = "    ]\n\n    FIXABLE = [Length, Spaces, Tabs]\n"
    change = changes_of(repo(LINTER.replace("Tabs,\n    ]\n", "Tabs,\n" + second_list)))[0]
    listed = [place for place in places(change) if place.startswith("lint/rules/__init__.py")]
    assert listed == [f"lint/rules/__init__.py:{line}" for line in (3, 7, 11)]


def test_private_functions_make_do_where_nothing_else_is_small_and_public(repo):
    folder = repo("""
        --- tides.py
        def _height(hour):
            return abs(6 - hour)

        def _label(height):
            return "high" if height > 4 else "low"

        print(_label(_height(3)))
    """)
    titles = [change.title for change in changes_of(folder)]
    assert {"_height", "_label"} == {title.split("`")[1] for title in titles}


SHOP = """
    --- shop/__init__.py
    --- shop/models.py
    from django.db import models

    class Order(models.Model):
        created_at = models.DateTimeField()
        gift_note = models.CharField()
    --- shop/migrations/0001_initial.py
    from django.db import migrations
    operations = [migrations.CreateModel("Order", ["created_at"])]
    --- shop/migrations/0002_order_gift_note.py
    from django.db import migrations
    operations = [migrations.AddField("order", "gift_note")]
    --- shop/serializers.py
    class OrderSerializer:
        fields = ["created_at", "gift_note"]
    --- shop/store.py
    from shop.models import Order

    def load_orders():
        return Order.objects.all()
    --- shop/views.py
    from shop.store import load_orders

    def list_orders(request):
        # The gift_note of an order is private.
        return load_orders()
    --- shop/urls.py
    from django.urls import path
    from shop.views import list_orders

    urlpatterns = [path("api/orders", list_orders)]
    --- web/orders.js
    export async function showOrders() {
      const orders = await fetch("/api/orders");
      return orders.map((order) => order.giftNote);
    }
    --- tests/test_orders.py
    def test_listing(client):
        client.get("/api/orders")

    def test_note(order):
        assert order.gift_note == ""
"""


def titled(folder, start):
    return next(change for change in changes_of(folder) if change.title.startswith(start))


def test_a_field_is_followed_from_the_model_to_the_client_and_its_test(repo):
    change = changes_of(repo(SHOP))[0]
    assert change.title == "Add a field to `Order`, like `gift_note`"
    assert places(change) == [
        "shop/models.py:5",
        "shop/migrations/0002_order_gift_note.py:2",
        "shop/serializers.py:2",
        "web/orders.js:3",
        "tests/test_orders.py:4",
    ]
    assert "makemigrations" in change.moves[1].text


def test_a_common_name_counts_only_where_the_entity_is_meant(repo):
    other = "    --- web/chart.js\n    export const chart = { order: 1, title: 'Sales' };\n"
    folder = repo(SHOP.replace("gift_note", "title").replace("giftNote", "title") + other)
    change = titled(folder, "Add a field")
    assert "web/orders.js:3" in places(change)
    assert "web/chart.js:1" not in places(change)
    assert "may be inexact" in change.why


def test_a_numbered_script_is_a_migration_in_any_folder(repo):
    script = "    --- sql/0003_note.sql\n    ALTER TABLE orders ADD COLUMN gift_note text;\n"
    moves = changes_of(repo(SHOP + script))[0].moves
    (move,) = (each for each in moves if each.at and each.at.file == "sql/0003_note.sql")
    assert "Leave this older one as it is" in move.text


def test_an_endpoint_comes_with_its_query_registration_client_and_test(repo):
    assert places(titled(repo(SHOP), "Add an endpoint")) == [
        "shop/store.py:3",
        "shop/views.py:3",
        "shop/urls.py:4",
        "web/orders.js:2",
        "tests/test_orders.py:1",
    ]


def test_a_job_comes_with_the_code_that_enqueues_it(repo):
    folder = repo("""
        --- tasks.py
        from celery import shared_task

        @shared_task
        def send_receipt(order):
            print(order)
        --- web.py
        from flask import Flask
        from tasks import send_receipt

        app = Flask(__name__)

        @app.post("/orders")
        def place_order():
            send_receipt.delay(1)
    """)
    assert "web.py:8" in places(titled(folder, "Add a job"))


def test_a_command_that_is_a_class_is_copied_with_its_file(tmp_path):
    command = """
        --- shop/management/commands/{name}.py
        from django.core.management.base import BaseCommand

        class Command(BaseCommand):
            def handle(self, *args, **options):
                self.stdout.write("{name}")
    """
    fixture = "".join(command.format(name=name) for name in ("expire", "invoice", "restock"))
    change = cartographer.map_repo(write_repo(tmp_path, fixture)).first_changes[0]
    assert [move.text for move in change.moves[:2]] == [
        "Copy `shop/management/commands/expire.py` to a new file in the same folder.",
        "Its name, `expire`, comes from its file or class.",
    ]
