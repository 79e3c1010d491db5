"""The page on a phone, and as axe judges it."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from tests.rendering.samples import EMPTY, TIDES, tangled, with_markup
from tests.rendering.shop import SHOP

PHONE = {"width": 360, "height": 740}
LONG_NAMES = ["recommendationservice", "IntegrationEventLogEF and related", "WWW_HANDLERS_MODULE"]


@pytest.mark.parametrize(
    "context", [{}, {"color_scheme": "dark"}, {"viewport": PHONE}], ids=["light", "dark", "phone"]
)
def test_axe_finds_nothing_in_any_view(visit, npm_script, context):
    data = replace(SHOP, narration=TIDES.narration, history=TIDES.history, coverage=TIDES.coverage)
    page = visit(data, "#path-1-step-2", reduced_motion="reduce", **context)
    page.evaluate(npm_script("axe-core/axe.min.js"))

    def findings(within):
        violations = page.evaluate("it => axe.run(it || document, {preload: false})", within)
        return [(v["id"], n["target"]) for v in violations["violations"] for n in v["nodes"]]

    page.eval_on_selector_all("details", "all => all.forEach(each => each.open = true)")
    assert findings("") == []
    for address, within, shown in [
        ("inside-api:service-api", "#overview", "#chosen-area h2"),
        ("areas-picture:area-storage", "#overview", "#chosen-area .files"),
        ("search:order:", "#search", "[data-field=writers] a"),
        ("search:zzzz:", "#search", "text=Nothing has that name."),
    ]:
        page.evaluate("address => location.hash = address", address)
        expect(page.locator(shown)).to_be_visible()
        assert findings(within) == []


@pytest.mark.parametrize(
    "data",
    [with_markup(), with_markup(SHOP), tangled(1), EMPTY],
    ids=["long", "application", "wide", "empty"],
)
def test_nothing_spills_over_on_a_phone(visit, data):
    page = visit(data, viewport=PHONE)
    page.eval_on_selector_all("details", "all => all.forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert spilling_labels(page) == []


@pytest.mark.parametrize("context", [{}, {"viewport": PHONE}], ids=["wide", "phone"])
def test_labels_are_whole_and_large_enough_to_read(visit, context):
    areas = tangled(1, count=12).areas
    renamed = tuple(replace(areas[0], name=name) for name in LONG_NAMES)
    page = visit(replace(EMPTY, areas=renamed + areas), **context)
    for name in LONG_NAMES:
        lines = page.locator(f"svg:visible [data-area='{name}'] [class$=title]").all_text_contents()
        assert "".join(lines).replace(" ", "") == name.replace(" ", "")
    assert spilling_labels(page) == []
    assert page.locator("svg:visible").evaluate("svg => svg.getScreenCTM().a") > 0.9


def test_a_phone_has_every_link_of_the_bar_and_is_told_to_tap(visit):
    page = visit(SHOP, viewport=PHONE)
    names = ["shop", "Start", "Core files", "Data path", "First change", "Data", "Routes", "Areas"]
    links = page.locator(".bar a")
    expect(links).to_have_text(names)
    for link in links.all():
        expect(link).to_be_in_viewport(ratio=0.99)
        assert link.evaluate("link => link.scrollWidth <= link.clientWidth")
    expect(page.locator("#system-picture").get_by_text("Choose a box")).to_be_visible()


def spilling_labels(page):
    return page.evaluate("""() => [...document.querySelectorAll(".box > g > text")]
        .filter((text) => {
            const { x, width } = text.getBBox();
            return x + width > text.parentNode.firstElementChild.getBBox().width;
        })
        .map((text) => text.textContent)""")
