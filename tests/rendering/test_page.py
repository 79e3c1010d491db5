"""The page, as a reader uses it in Chromium."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from cartographer.records.map import Choice, Excerpt, LanguageShare, Listing
from cartographer.rendering import Options, notebook_frame, render
from tests.rendering.samples import EMPTY, TIDES, with_markup
from tests.rendering.shop import SHOP


def shown_step(page):
    return page.locator(".step:visible h4")


def test_the_first_screen_has_the_project_the_picture_and_four_answers(visit):
    page = visit(TIDES)
    for part in ("h1", ".description", ".picture", ".answers"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator(".answers a")).to_contain_text(
        ["tides/cli.py", "forecast.py", "From main to render", "Add a unit"]
    )


@pytest.mark.parametrize("data", [TIDES, SHOP], ids=["tool", "application"])
def test_every_link_within_the_page_has_one_target(visit, data):
    page = visit(with_markup(data))
    ids = page.eval_on_selector_all("[id]", "all => all.map(it => it.id)")
    links = page.eval_on_selector_all("[href^='#']", "all => all.map(a => a.getAttribute('href'))")
    assert len(ids) == len(set(ids))
    assert {link[1:].partition(":")[0] for link in links} <= set(ids)


def test_the_bar_goes_to_a_section_and_marks_it(visit):
    page = visit(TIDES)
    page.get_by_role("link", name="Core files", exact=True).click()
    expect(page.locator("#core h2")).to_be_in_viewport()
    expect(page.locator(".bar [aria-current]")).to_have_text("Core files")
    assert page.url.endswith("#core")


def test_choosing_an_area_shows_its_files_and_what_it_uses(visit):
    page = visit(TIDES)
    page.locator(".wide [data-area=model]").press("Enter")
    card = page.locator("#chosen-area")
    expect(card.locator(".files li")).to_have_text(["tides/forecast.py", "tides/stations.py"])
    expect(card.locator(".uses")).to_have_text("units")
    expect(card.locator(".users")).to_have_text("cli")
    expect(page.locator(".wide .box.faded title")).to_have_text(["output"])
    card.get_by_role("link", name="units").click()
    expect(card.locator("h2")).to_have_text("units")
    page.keyboard.press("Escape")
    expect(page.locator(".answers")).to_be_visible()
    expect(page.locator(".wide [data-area=units]")).to_be_focused()


def test_keys_and_buttons_move_through_the_path(visit):
    page = visit(TIDES, "#path")
    page.keyboard.press("ArrowRight")
    expect(shown_step(page)).to_have_text("forecast")
    expect(page.locator(".step:visible .marked")).to_contain_text("table = forecast(")
    expect(page.locator(".step:visible")).to_contain_text("port, days")
    expect(page.locator(".step:visible .chip")).to_have_text("model")
    page.keyboard.press("ArrowDown")
    expect(shown_step(page)).to_have_text("Station.load")
    assert page.url.endswith("#path-1-step-3")
    page.get_by_role("button", name="Back").click()
    expect(shown_step(page)).to_have_text("forecast")
    for _ in range(9):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".step:visible .marked")).to_contain_text("out.write(table)")
    page.get_by_role("link", name="Updating the stations").click()
    expect(shown_step(page)).to_have_text("update")


def test_an_excerpt_that_begins_inside_a_docstring_is_coloured_the_right_way_round(visit):
    excerpt = Excerpt("a.py", 1, "python", 'if it ends.\n"""\nif ready:\n    run()')
    change = replace(TIDES.first_changes[0], file="a.py", line=4, excerpt=excerpt)
    page = visit(replace(EMPTY, first_changes=(change,)))
    expect(page.locator(".literal")).to_have_text(["if it ends.", '"""'])
    expect(page.locator(".keyword")).to_have_text(["if"])


def test_an_anchor_opens_its_step_or_area(visit):
    step = shown_step(visit(TIDES, "#path-2-step-2"))
    expect(step).to_have_text("download")
    expect(step).to_be_in_viewport(ratio=1)
    expect(visit(TIDES, "#area-output").locator("#area-output .files")).to_be_in_viewport()


def test_markup_stays_text(visit):
    page = visit(with_markup())
    page.keyboard.press("/")
    for place in ("h1", "#core", ".source", ".narration", "#results", "#found"):
        expect(page.locator(place).first).to_contain_text("</script><img src=x onerror=ran=1>")
    assert page.locator("img, b").count() == 0
    assert page.locator("script").count() == 3


def test_the_policy_blocks_a_script_that_is_not_the_pages_own(browser):
    page = browser.new_page()
    page.set_content(render(TIDES, "html").replace("</main>", "<script>ran = 1</script></main>"))
    assert page.evaluate("[typeof ran, document.documentElement.className]") == [
        "undefined",
        "scripted",
    ]


def test_the_page_works_after_git_gives_it_windows_line_ends(visit):
    page = visit(render(TIDES, "html").replace("\n", "\r\n"))
    expect(page.locator(".step:visible")).to_have_count(1)


def test_every_step_can_be_read_without_scripts_and_on_paper(visit):
    unscripted, printed = visit(TIDES, java_script_enabled=False), visit(TIDES)
    printed.emulate_media(media="print")
    for page in (unscripted, printed):
        assert page.locator(".step:visible").count() == 8
        assert page.locator("button:visible").count() == 0
        assert page.locator("svg:visible").count() == 1


def test_the_page_works_inside_a_notebook(visit):
    notebook = visit(notebook_frame(render(TIDES, "html", Options(root=None))))
    frame = notebook.frame_locator("iframe")
    frame.get_by_role("link", name="Data path", exact=True).click()
    frame.get_by_role("button", name="Next").click()
    expect(shown_step(frame)).to_have_text("forecast")
    frame.get_by_role("button", name="Search").click()
    frame.get_by_role("combobox").fill("height")
    expect(frame.locator("#found h2")).to_have_text("height")


def test_a_command_can_be_copied(visit):
    page = visit(TIDES, permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "pip install -e ."


def test_the_answers_tell_files_of_one_name_apart_and_spell_languages_rightly(visit):
    namesakes = (Listing("gauge/forecast.py", "model", 9), Listing("gauge/units.py", "model", 9))
    project = replace(TIDES.project, languages=(LanguageShare("sql", 1, 9),))
    page = visit(replace(TIDES, project=project, files=TIDES.files + namesakes))
    answers = page.locator(".answers a span")
    expect(answers.nth(1)).to_have_text("tides/forecast.py, stations.py.")
    expect(answers.nth(3)).to_contain_text("tides/units.py")
    expect(page.locator(".facts li").first).to_have_text("SQL")


def test_the_page_says_what_a_model_chose(visit):
    page = visit(replace(TIDES, choices=(Choice("paths", "small-model"),)))
    expect(page.locator(".answers a", has_text="Chosen by a model")).to_contain_text("data travel")
    expect(page.locator(".chooser")).to_have_count(1)
    expect(page.locator("#path .chooser")).to_contain_text("A model (small-model) chose these")


def test_a_models_words_stand_beside_the_lines_that_they_cite(visit):
    cited = Excerpt("tides/cli.py", 13, "python", "table = forecast(port)")
    page = visit(replace(TIDES, narration=(replace(TIDES.narration[0], excerpts=(cited,)),)))
    expect(page.locator(".narration pre")).to_have_text("table = forecast(port)")
