"""Search finds everything, however it is spelt, and the reader can walk on from any result."""

import random

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

import cartographer
from cartographer.records.map import IndexedSymbol, Listing
from cartographer.rendering import Options, Remote, render
from tests import running
from tests.rendering.samples import TIDES
from tests.rendering.shop import SHOP

GITHUB = Options(remote=Remote("git@github.com:sea/tides.git", "c0ffee", "c0ffee"))


def search(page, query):
    page.keyboard.press("/")
    page.get_by_role("combobox").fill(query)
    return page.locator("#found h2")


def listed(page, field):
    return page.locator(f"[data-field={field}] a")


@pytest.mark.parametrize(
    "found",
    [
        {
            "SAVE": "Store.save",
            "store.py": "api/store.py",
            "order": "Order",
            "shop_orders": "Order",
            "page_size": "PAGE_SIZE",
            "shop export": "shop export",
            "receipts": "receipts",
            "storage": "storage",
        },
        {
            "chekcout": "checkout",
            "veiws.py": "api/views.py",
            "Store.svae": "Store.save",
            "Custmer": "Customer",
        },
        {
            "checkout()": "checkout",
            "`place_order(shop, cart)`": "place_order",
            "shop.list_orders": "list_orders",
            "Store::find": "Store.find",
            "self.save": "Store.save",
            "api/views.py::place_order": "place_order",
            "store.py:14": "Store.save",
            "api/store.py#L6": "Store",
            'File "/srv/app/api/views.py", line 55, in x': "list_orders",
            "GET /orders": "GET /orders/{shop}",
            "POST https://shop.test/orders/7?x=1": "POST /orders/{shop}",
        },
    ],
    ids=["every kind", "typos", "pasted"],
)
def test_a_query_finds_what_it_means(visit, found):
    page = visit(SHOP)
    for query, name in found.items():
        expect(search(page, query), query).to_have_text(name)
        page.keyboard.press("Escape")


def test_it_says_when_a_result_only_comes_close_or_there_is_none(visit):
    page = visit(SHOP)
    search(page, "chekcout")
    expect(page.locator("#search-status")).to_contain_text("These come close.")
    page.get_by_role("combobox").fill("zzz")
    expect(page.locator("#search-status")).to_contain_text("Nothing has that name.")


def test_a_walk_crosses_links_and_back_retraces_it(visit):
    page = visit(SHOP, "#core")
    name = search(page, "order")
    for field, step in [
        ("writers", "Store.save"),
        ("symbol-users", "place_order"),
        ("symbol-users", "checkout"),
    ]:
        listed(page, field).get_by_text(step).click()
        expect(name).to_have_text(step)
    expect(page.locator("[data-field=symbol-uses]")).to_contain_text("HTTP POST /orders/{shop}")
    page.go_back()
    page.reload()
    expect(name).to_have_text("place_order")
    page.locator("#found").get_by_role("button", name="Back").click()
    expect(name).to_have_text("Store.save")
    expect(listed(page, "reads")).to_have_text(["DATABASE_URL"])
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert page.url.endswith("#core")


def test_a_type_has_its_members_and_their_users(visit):
    page = visit(SHOP)
    search(page, "Store")
    expect(listed(page, "symbols")).to_have_text(["Store.save", "Store.find"])
    users = ["place_order", "list_orders", "send_receipt"]
    expect(listed(page, "symbol-users")).to_have_text(users)


def test_a_real_map_has_minor_symbols_and_all_their_users(visit, repo):
    callers = "".join(f"def use{n}():\n    row(1)\n" for n in range(30))
    root = repo(f"{running.TIDES}--- tides/many.py\nfrom tides.report import row\n{callers}")
    page = visit(cartographer.map_repo(root).to_html())
    expect(search(page, "use29")).to_have_text("use29")
    listed(page, "symbol-uses").click()
    page.get_by_role("button", name="Show all 31").click()
    expect(listed(page, "symbol-users")).to_have_count(31)


def test_an_older_map_is_searched_by_its_key_symbols_and_says_so(visit):
    page = visit(TIDES, options=GITHUB)
    expect(search(page, "HEIG").get_by_role("link")).to_have_attribute(
        "href", "https://github.com/sea/tides/blob/c0ffee/tides/forecast.py#L9"
    )
    expect(page.locator("#search-status")).to_contain_text("only the key symbols")
    listed(page, "file").click()
    expect(listed(page, "users")).to_have_text(["tides/cli.py"])
    page.get_by_role("combobox").fill("station")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#found h2")).to_have_text("tides/stations.py")


def test_a_result_in_an_edited_file_has_no_link(visit):
    remote = replace(GITHUB.remote, differing=("api/store.py",))
    page = visit(SHOP, options=Options(remote=remote))
    expect(search(page, "checkout").get_by_role("link")).to_have_text("checkout")
    expect(search(page, "Store.save")).to_have_text("Store.save")
    expect(page.locator("#found h2 a")).to_have_count(0)


def test_past_the_size_limit_the_page_says_what_search_leaves_out(visit):
    dice = random.Random(0)
    files = tuple(Listing(f"big/file{n}.py", "model", 9) for n in range(2000))
    symbols = tuple(
        IndexedSymbol(n // 10, dice.randbytes(100).hex(), "function", 1, 2, uses=(19_999 - n,))
        for n in range(20_000)
    )
    text = render(replace(TIDES, files=files, symbols=symbols), "html")
    assert 1_800_000 < len(text.encode()) < 2_000_000
    page = visit(text)
    expect(search(page, symbols[0].symbol)).to_have_text(symbols[0].symbol)
    expect(page.locator("#search-status")).to_contain_text("symbols of the least central files")
    expect(search(page, "file1999")).to_have_text("big/file1999.py")
