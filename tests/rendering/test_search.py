"""The search shows who uses a key symbol, and what it uses."""

from playwright.sync_api import expect

import cartographer
from tests.running import TIDES


def test_a_symbol_leads_to_its_users_and_its_uses(visit, repo):
    callers = "".join(f"def use{n}():\n    row(1)\n" for n in range(7))
    root = repo(f"{TIDES}--- tides/many.py\nfrom tides.report import row\n{callers}")
    page = visit(cartographer.map_repo(root).to_html())
    page.keyboard.press("/")
    page.keyboard.type("render")
    expect(page.locator("[data-field=symbol-users] li")).to_have_text(["main tides/cli.py"])
    expect(page.locator("[data-field=users]")).to_be_hidden()
    page.locator("[data-field=symbol-uses]").get_by_role("button", name="row").click()
    expect(page.locator("#found h2")).to_have_text("row")
    expect(page.locator("[data-field=symbol-users] li").last).to_have_text("… and 3 more")
