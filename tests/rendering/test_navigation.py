"""Every view has an address, and Back, a reload and the keys keep the reader's place."""

from playwright.sync_api import expect

from tests.rendering.samples import TIDES
from tests.rendering.shop import SHOP


def scrolled(page):
    return page.evaluate("new Promise(done => requestAnimationFrame(() => done(scrollY)))")


def test_back_returns_to_the_file_and_not_to_its_section(visit):
    page = visit(SHOP)
    page.get_by_role("link", name="Core files", exact=True).click()
    eighth = page.locator("#core .rows > li").nth(7)
    eighth.scroll_into_view_if_needed()
    place = scrolled(page)
    eighth.locator(".chip").click()
    expect(page.locator("#area-handlers .files")).to_be_in_viewport()
    page.go_back()
    expect(eighth).to_be_in_viewport()
    assert scrolled(page) == place


def test_a_chosen_area_survives_a_reload_and_back_closes_it(visit):
    page = visit(TIDES)
    page.locator(".wide [data-area=model]").click()
    page.reload()
    expect(page.locator("#chosen-area h2")).to_have_text("model")
    page.go_back()
    expect(page.locator(".answers")).to_be_visible()
    page.go_forward()
    expect(page.locator("#chosen-area h2")).to_have_text("model")


def test_a_paths_tab_keeps_its_step_in_the_address(visit):
    page = visit(TIDES, "#path-1-step-3")
    page.get_by_role("link", name="Updating the stations").click()
    assert page.url.endswith("#path-2-step-1")
    page.get_by_role("link", name="What tides does").click()
    assert page.url.endswith("#path-1-step-3")
    page.go_back()
    expect(page.locator(".step:visible h4")).to_have_text("update")


def test_the_projects_name_and_escape_each_bring_back_the_answers(visit):
    page = visit(TIDES, "#areas-picture:area-model")
    expect(page.locator(".answers")).to_be_hidden()
    page.locator(".bar .home").click()
    expect(page.locator(".answers")).to_be_visible()
    page.go_back()
    expect(page.locator(".answers")).to_be_hidden()
    page.locator(".bar .home").press("Escape")
    expect(page.locator(".answers")).to_be_visible()


def test_tabbing_through_the_bar_does_not_scroll(visit):
    page = visit(SHOP, "#path")
    place = scrolled(page)
    page.locator(".bar .home").focus()
    for _ in range(8):
        page.keyboard.press("Tab")
    expect(page.locator("#open-search")).to_be_focused()
    assert scrolled(page) == place


def test_a_focused_box_is_not_faded(visit):
    box = visit(TIDES, "#areas-picture:area-model").locator(".wide [data-area=output]")
    expect(box).to_have_css("opacity", "0.22")
    box.focus()
    expect(box).to_have_css("opacity", "1")


def test_the_arrow_keys_go_on_after_a_click_in_the_code(visit):
    page = visit(TIDES, "#path")
    page.locator(".step:visible pre").click()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".step:visible h4")).to_have_text("forecast")


def test_an_address_that_names_nothing_does_no_harm(visit):
    for address in ("#nothing:%", "#areas-picture:title", "#search:%:symbol:x"):
        expect(visit(TIDES, address).locator("h1")).to_be_visible()
