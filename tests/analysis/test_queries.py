"""`where`, `explain` and `trace`, through the API and the command."""

import json

import pytest

import cartographer
from cartographer.cli import main
from tests.support import write_repo

SHOP = '''
--- pyproject.toml
[project]
name = "shop"
dependencies = ["pytest"]

[project.scripts]
shop = "shop.cli:main"
--- shop/__init__.py
--- shop/cli.py
"""The command line."""

from shop.orders import Order
from shop.receipts import render_receipt


def main():
    order = Order()
    order.add("tea", 2)
    print(render_receipt(order))
--- shop/orders.py
"""What a customer buys."""

from shop.stock import reserve


class Order:
    """One purchase."""

    def add(self, item, quantity):
        """Put an item into the order."""
        reserve(item, quantity)

    def total(self):
        # 计算折扣之后的总价
        return 0


class GiftOrder(Order):
    def total(self):
        return 1
--- shop/stock.py
def reserve(item, quantity):
    if quantity > 9:
        raise ValueError(f"the shelf holds too little of {item} today")


def total():
    # Пересчитывает остатки на складе.
    return 9
--- shop/receipts.py
def render_receipt(order):
    return formatCurrencyAmount(order.total())


def formatCurrencyAmount(amount):
    return f"{amount:.2f}"
--- shop/accounts.py
def check_password(user, api_key="ghp_abcdefghijklmnopqrstuvwxyz0123456789"):
    """Ask the server, as ghp_abcdefghijklmnopqrstuvwxyz0123456789."""
--- tests/test_orders.py
from shop.orders import Order


def test_add():
    Order().add("tea", 1)
--- tests/test_printing.py
from shop.receipts import render_receipt
'''


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_repo(tmp_path_factory.mktemp("shop"), SHOP)


@pytest.fixture(scope="module")
def shop(root):
    return cartographer.index_repo(root, cache=False)


def best(index, task):
    place = index.where(task).places[0]
    return f"{place.file}::{place.symbol}"


def names(items):
    return [item.symbol for item in items]


@pytest.mark.parametrize(
    ("task", "place"),
    [
        ("currencies are formatted wrongly", "shop/receipts.py::formatCurrencyAmount"),
        ("`GiftOrder.total` is off by one", "shop/orders.py::GiftOrder.total"),
        ("Orders fail\nValueError: the shelf holds too little of tea", "shop/stock.py::reserve"),
        ("see https://example.org/o/r/blob/main/shop/stock.py#L8", "shop/stock.py::total"),
        ("修复render_receipt的问题", "shop/receipts.py::render_receipt"),
        ("折扣算错了", "shop/orders.py::Order.total"),
        ("密码不对也能通过", "shop/accounts.py::check_password"),
        ("Add a check on passwords", "shop/accounts.py::check_password"),
        ("Неверный остаток склада", "shop/stock.py::total"),
    ],
)
def test_a_task_is_located(shop, task, place):
    assert best(shop, task) == place


def test_a_mentioned_path_leads_unless_it_is_another_projects(shop):
    assert shop.where("tidy up stock.py").places[0].file == "shop/stock.py"
    foreign = shop.where('File "/usr/lib/other/stock.py", line 2').places
    assert not any("traceback" in reason for place in foreign for reason in place.reasons)


def test_a_python_traceback_leads_to_its_last_frame_though_lines_have_moved(shop):
    report = (
        "It crashes\r\n"
        '  File "C:\\env\\shop\\orders.py", line 11, in add\r\n'
        '  File "C:\\env\\shop\\stock.py", line 70, in reserve\r\n'
    )
    assert best(shop, report) == "shop/stock.py::reserve"


@pytest.mark.parametrize(
    ("file", "source", "frame"),
    [
        ("Job.java", "class Job {\n void a() {}\n void b() {}\n}", "at org.two.Job.b(Job.java:3)"),
        ("job.go", "package p\nfunc a() {}\nfunc b() {}", "p.b()\n\t/go/org/two/job.go:3 +0x1d"),
        ("job.js", "\nfunction a() {}\nfunction b() {}", "at /srv/org/two/job.js:3:7"),
        ("job.rs", "\nfn a() {}\nfn b() {}", "panicked at org/two/job.rs:3:5:"),
        ("job.rb", "\ndef a; end\ndef b; end", "/app/org/two/job.rb:3:in 'b'"),
        ("job.php", "<?php\nfunction a() {}\nfunction b() {}", "#0 /www/org/two/job.php(3): c()"),
        ("Job.cs", "class Job {\n void a() {}\n void b() {}\n}", r"in C:\org\two\Job.cs:line 3"),
    ],
)
def test_frames_of_other_languages_choose_between_namesakes(repo, file, source, frame):
    root = repo(f"--- org/one/{file}\n{source}\n--- org/two/{file}\n{source}\n")
    place = cartographer.index_repo(root).where(f"It crashes\n{frame}").places[0]
    assert (place.file, place.line) == (f"org/two/{file}", 3)
    assert "traceback" in place.reasons[0]


def test_a_place_has_reasons_and_tests_and_the_rest_are_counted(shop):
    answer = shop.where("Order.add takes a negative quantity", limit=1)
    (place,) = answer.places
    assert place.reasons[0] == "The task names `Order.add`."
    assert place.tests[0].command.endswith("pytest tests/test_orders.py")
    assert answer.left_out == 3


def test_what_a_named_function_calls_is_a_place_too(shop):
    places = {place.file: place for place in shop.where("`Order.add` accepts any item").places}
    assert "`Order.add` fits the task, and calls `reserve`." in places["shop/stock.py"].reasons


def test_a_task_that_matches_nothing_says_so(shop):
    answer = shop.where("zebra")
    assert not answer.places
    assert "Nothing" in answer.to_text()


@pytest.mark.parametrize(("task", "limit"), [(" \n", 5), ("order", 0), ("order", 51)])
def test_a_bad_request_is_refused(shop, task, limit):
    with pytest.raises(cartographer.UsageError):
        shop.where(task, limit=limit)


def test_a_symbol_is_explained(shop):
    answer = shop.explain("Order.add")
    assert answer.summary == "Put an item into the order."
    assert (names(answer.callers), names(answer.callees)) == (["main"], ["reserve"])
    assert names(answer.reached_by.steps) == ["main", "Order.add"]
    assert [test.file for test in answer.tests] == ["tests/test_orders.py"]
    assert shop.explain("reserve").affected == ("shop/orders.py", "shop/cli.py")
    assert names(shop.explain("Order.total").related) == ["GiftOrder.total"]


def test_code_that_is_called_by_name_alone_is_not_said_to_be_unused(repo):
    index = cartographer.index_repo(
        repo(
            """
            --- forms.js
            App.forms.validate = function (form) { return form.ok; };
            App.forms.reset = function (form) { form.ok = false; };
            --- page.js
            function submit(app) { app.helpers.validate(document.forms[0]); }
            """
        )
    )
    assert "other files call that name" in index.explain("validate").impact
    assert index.explain("reset").impact.startswith("No other code here was seen")


def test_a_file_is_explained(shop):
    answer = shop.explain("orders.py")
    assert answer.summary == "What a customer buys."
    assert sorted(names(answer.members)) == ["GiftOrder", "Order"]
    assert answer.affected == ("shop/cli.py", "shop/receipts.py")


@pytest.mark.parametrize(
    "target",
    ["add", "Order.add()", "Order::add", "shop.orders.Order.add", "orders.py::add", "orders.py:11"],
)
def test_a_target_has_many_spellings(shop, target):
    assert shop.explain(target).symbol == "Order.add"


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("total", "shop/orders.py::Order.total, shop/orders.py::GiftOrder.total, shop/stock.py"),
        ("reserv", r"did you mean shop/stock.py::reserve\?"),
        ("shop/stok.py", r"did you mean shop/stock.py\?"),
        ("shop/", "could be shop/__init__.py, shop/accounts.py"),
        ("stock.py:99", "has no line 99"),
        ("../outside.py", "no indexed file"),
        ("", "no indexed file"),
    ],
)
def test_a_bad_target_gets_help(shop, target, message):
    with pytest.raises(cartographer.TargetError, match=message):
        shop.explain(target)


def test_long_lists_are_cut_and_counted(repo):
    callers = "".join(f"def caller_{n}():\n    shared()\n" for n in range(25))
    index = cartographer.index_repo(repo(f"--- a.py\ndef shared(): pass\n{callers}"))
    answer = index.explain("shared")
    assert (len(answer.callers), answer.left_out.callers) == (10, 15)
    assert "and 15 more" in answer.to_text()


def test_calls_are_traced(shop):
    route = shop.trace("main", "reserve")
    assert names(route.steps) == ["main", "Order.add", "reserve"]
    assert (route.steps[2].called_at.file, route.steps[2].called_at.line) == ("shop/orders.py", 11)
    assert "render_receipt" in names(shop.trace("main").steps)
    backward = shop.trace("reserve", "main")
    assert not backward.steps
    assert "`main` reaches `reserve`" in backward.ending


def test_no_answer_repeats_a_secret(shop):
    answers = [shop.where("password"), shop.explain("check_password"), shop.trace("check_password")]
    for answer in answers:
        assert "check_password" in answer.to_text(source=True)
        assert "ghp_abc" not in answer.to_json() + answer.to_text(source=True)


def test_cached_answers_equal_fresh_ones_and_follow_edits(repo):
    root = repo(SHOP)

    def answers(**options):
        index = cartographer.index_repo(root, **options)
        return index.where("giraffe order"), index.explain("reserve"), index.trace("main")

    before = answers()
    assert before == answers() == answers(cache=False)
    write_repo(root, "--- shop/accounts.py\ndef giraffe(): pass\n--- tests/test_orders.py\nreserve")
    assert before != answers() == answers(cache=False)


def test_a_task_turns_the_map(root):
    onboarding = cartographer.map_repo(root, task="formatCurrencyAmount drops the sign")
    change = onboarding.first_changes[0]
    assert (change.kind, change.file, change.line) == ("task", "shop/receipts.py", 5)
    assert change.test_file == "tests/test_printing.py"
    assert "formatCurrencyAmount" in names(onboarding.paths[0].steps)
    assert "Start your task" in onboarding.to_html()


def test_a_task_adds_its_files_to_the_listing(root):
    plain = cartographer.map_repo(root).files
    turned = cartographer.map_repo(root, task="formatCurrencyAmount drops the sign")
    listed = [listing.file for listing in turned.files]
    assert turned.files[: len(plain)] == plain
    assert listed.count(turned.first_changes[0].test_file) == 1


def test_the_commands_print_text_or_json(root, capfd):
    assert main(["where", "reserve stock", "-C", str(root), "--json"]) == 0
    assert json.loads(capfd.readouterr().out)["places"][0]["symbol"] == "reserve"
    assert main(["trace", "main", "reserve", "-C", str(root)]) == 0
    assert "└ reserve  shop/stock.py:1" in capfd.readouterr().out
    assert main(["explain", "total", "-C", str(root)]) == 2
    assert "could be" in capfd.readouterr().err


@pytest.mark.parametrize("target", ["shop/stock.py:1-3", "stock.py#L2", "stock.py#L2-L3"])
def test_a_place_can_be_pasted_from_an_answer_or_a_link(shop, target):
    assert shop.explain(target).symbol == "reserve"


def test_questions_about_a_test_say_that_only_its_imports_are_read(shop):
    with pytest.raises(cartographer.TargetError, match="only the imports of tests/test_orders"):
        shop.explain("tests/test_orders.py::test_add")
    assert "Only the imports of tests" in shop.trace("test_orders.py", "reserve").ending


def test_a_plain_word_is_not_said_to_name_a_symbol(shop):
    named = "The task names `reserve`."
    assert named not in shop.where("keep a reserve of tea").places[0].reasons
    assert named in shop.where("`reserve` is slow").places[0].reasons


def test_a_route_or_a_command_is_a_target(shop, repo):
    assert shop.explain("shop").symbol == "main"
    site = cartographer.index_repo(
        repo("""
        --- site.py
        from fastapi import FastAPI
        app = FastAPI()
        @app.post("/users/")
        def create(): ...
        @app.get("/users/{id}")
        def show(id): ...
        """)
    )
    assert site.explain("POST /users").symbol == "create"
    assert site.trace("/users/{id}").steps[0].symbol == "show"
