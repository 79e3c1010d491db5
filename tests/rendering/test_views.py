"""An application's views: the system, the sequences, the data model and the tables."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from cartographer.records.map import Handler
from cartographer.records.operations import Need, Service
from tests.rendering.samples import TIDES, with_markup
from tests.rendering.shop import SHOP


def boxes(page, stage="#overview"):
    return page.locator(f"{stage} svg:visible .box > title")


def choose(page, name):
    page.locator("svg:visible").get_by_role("link", name=name, exact=True).click()


def test_a_project_shows_only_the_views_that_it_has(visit):
    assert visit(TIDES).locator("#system-picture, .sequence, #entities, #tables").count() == 0


def test_the_system_comes_first_with_its_protocols(visit):
    page = visit(SHOP)
    expect(boxes(page)).to_have_text(["storefront", "api", "mailer", "PostgreSQL", "SMTP"])
    labels = page.locator("#overview svg:visible .caption").all_text_contents()
    assert sorted(labels) == ["HTTP", "SMTP", "SQL", "queue"]
    expect(page.locator("#overview svg:visible .arrow.flow")).to_have_count(3)


def test_a_service_opens_into_its_areas(visit):
    page = visit(SHOP)
    choose(page, "api")
    expect(boxes(page)).to_have_text(["handlers", "storage"])
    expect(page.locator("#chosen-area")).to_contain_text("Called by storefront")
    choose(page, "storage")
    expect(page.locator("#chosen-area .files")).to_have_text("api/store.py")
    page.go_back()
    page.keyboard.press("Escape")
    expect(boxes(page).first).to_have_text("storefront")


def test_a_service_that_serves_its_own_pages_has_a_browser_before_it(visit):
    page = visit(replace(SHOP, services=(Service("shop", "", (), needs=("postgres",)),)))
    expect(boxes(page)).to_have_text(["Browser", "shop", "PostgreSQL"])
    expect(page.locator("#path-1 .lanes li")).to_have_text(["Browser", "shop", "PostgreSQL"])


def test_many_optional_needs_share_a_box(visit):
    needs = tuple(Need(kind, True, "a.py", 1) for kind in ("s3", "ldap", "imap", "oidc", "llm"))
    service = Service("api", "api", (), needs=tuple(need.kind for need in needs))
    page = visit(replace(SHOP, services=(service,), needs=needs))
    choose(page, "Optional")
    expect(page.locator("#chosen-area .chip")).to_have_text([need.kind for need in needs])


def test_the_sequence_keeps_step_with_the_walk(visit):
    page = visit(SHOP, "#path")
    lanes = page.locator("#path-1 .lanes li")
    expect(lanes).to_have_text(["storefront", "api", "mailer", "PostgreSQL"])
    current = page.locator(".message[aria-current]")
    expect(current).to_have_text("1 checkout")
    page.keyboard.press("ArrowRight")
    expect(current).to_have_text("2\N{EN DASH}3 HTTP POST /orders/{shop}")
    page.get_by_role("link", name="queue receipts").click()
    expect(page.locator(".step:visible h4")).to_have_text("send_receipt")

    arrow = current.bounding_box()
    middles = [box["x"] + box["width"] / 2 for box in (it.bounding_box() for it in lanes.all())]
    assert [arrow["x"], arrow["x"] + arrow["width"]] == pytest.approx(middles[1:3], abs=3)


def test_a_step_shows_its_call_and_its_own_code_and_where_that_goes_on(visit):
    call, own = visit(SHOP, "#path-1-step-2").locator(".step:visible .source").all()
    expect(call.locator(".marked")).to_contain_text("await post(")
    expect(own).to_contain_text("def place_order(")
    expect(own.locator(".gap")).to_have_text(["18 more lines", "9 more lines"])


def test_the_other_paths_can_be_opened(visit):
    page = visit(SHOP, "#path")
    page.get_by_text("1 more path").click()
    page.get_by_role("link", name="List the orders").click()
    expect(page.locator(".step:visible h4")).to_have_text("list_orders")


def test_an_entity_has_its_fields_writers_and_readers(visit):
    page = visit(SHOP, "#entities")
    panel = page.locator("#entities .panel")
    expect(page.locator("#entities svg:visible .arrow")).to_have_attribute(
        "data-target", "Customer"
    )
    expect(panel.locator(".fields li")).to_have_text(["total Decimal", "buyer_id int"])
    expect(panel).to_contain_text("Written by Store.save", use_inner_text=True)
    choose(page, "Customer")
    page.reload()
    expect(panel.locator("h2")).to_have_text("Customer")
    panel.get_by_role("link", name="Store.find").click()
    expect(page.locator("[data-field=symbol-users] a")).to_have_text(
        ["list_orders", "send_receipt"]
    )


def test_every_route_is_in_a_table_that_can_be_filtered(visit):
    page = visit(SHOP)
    page.get_by_role("link", name="and 8 more").click()
    rows = page.locator("#routes tbody tr:visible")
    expect(rows).to_have_count(20)
    page.get_by_role("searchbox", name="Routes").press_sequentially("post /ord")
    page.reload()
    expect(rows).to_have_text(["POST /orders/{shop} place_order api/views.py:10"])
    expect(page.locator("#routes output")).to_have_text("1 of 20")
    rows.get_by_role("link").first.click()
    expect(page.locator("[data-field=symbol-users] a")).to_have_text(["checkout"])


@pytest.mark.parametrize(
    ("address", "row"),
    [
        ("#commands", "shop export list_orders api/views.py:50"),
        ("#jobs", "receipts send_receipt api/tasks.py:4"),
        ("#configuration:page", "PAGE_SIZE default 20 · Orders on a page. api/views.py:4"),
    ],
)
def test_commands_jobs_and_settings_have_tables(visit, address, row):
    expect(visit(SHOP, address).locator(".table tbody tr:visible")).to_have_text([row])


def test_handlers_that_no_table_lists_unfold_in_place(visit):
    names = tuple(Handler(f"name{n}", "tides/api.py", f"name{n}", n) for n in range(40))
    entry = replace(TIDES.entrypoints[0], handlers=names, handler_count=40)
    page = visit(replace(TIDES, entrypoints=(entry,)))
    page.get_by_text("and 28 more").click()
    expect(page.locator(".handlers li:visible")).to_have_count(40)


def test_markup_stays_text_in_every_view(visit):
    page = visit(with_markup(SHOP))
    page.locator("svg:visible .box").nth(1).press("Enter")
    expect(page.locator("#chosen-area h2")).to_contain_text("<img src=x")
    page.locator("#entities .panel .spaced a").first.click()
    expect(page.locator("#found h2")).to_contain_text("Store.save</script>")
    assert page.locator("img").count() == 0
