"""Markdown, read back by a Markdown parser and by Mermaid."""

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from cartographer.errors import UsageError
from cartographer.records.map import Choice
from cartographer.rendering import Options, render
from cartographer.wording.tokens import estimate_tokens
from tests.rendering.samples import EMPTY, MARKUP, TIDES, tangled, with_markup
from tests.rendering.shop import SHOP

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def parse(data, **options):
    return PARSER.parse(render(data, "markdown", Options(**options)))


def headings(tokens):
    return [
        (t.tag, tokens[i + 1].content) for i, t in enumerate(tokens) if t.type == "heading_open"
    ]


def diagram(data):
    return next(token.content for token in parse(data) if token.info == "mermaid")


def test_it_answers_the_four_questions_in_order():
    sections = [text for tag, text in headings(parse(TIDES)) if tag == "h2"]
    wanted = ["Where it starts", "The core files", "How data travels", "Your first change"]
    assert [section for section in sections if section in wanted] == wanted


def test_steps_are_nested_under_their_callers():
    lines = render(TIDES, "markdown").split("What `tides` does\n\n")[1].splitlines()
    steps = [line.partition(" [")[0] for line in lines if "- **" in line][:5]
    assert steps == ["- **1**", "    - **2**", "        - **3**", "        - **4**", "    - **5**"]


def test_an_empty_map_has_no_empty_sections():
    assert [text for _, text in headings(parse(EMPTY))][1:] == ["About this map"]


def test_inside_another_document_every_heading_is_one_lower():
    assert {tag for tag, _ in headings(parse(TIDES, nested=True))} == {"h2", "h3", "h4"}


def test_a_models_words_are_marked():
    lines = [line for line in render(TIDES, "markdown").splitlines() if "model's note" in line]
    assert len(lines) == 4
    assert all("Written by a model" in line for line in lines)


def test_markup_changes_nothing_but_the_text():
    tokens = parse(with_markup())
    inline = [child for token in tokens for child in token.children or []]
    assert [tag for tag, _ in headings(tokens)] == [tag for tag, _ in headings(parse(TIDES))]
    assert [token.type for token in tokens if token.type in ("html_block", "fence")] == [
        "html_block",
        "html_block",
        "fence",
        "html_block",
    ]
    assert not {"image", "html_inline", "s_open"} & {token.type for token in inline}
    links = [token.attrs["href"] for token in inline if token.type == "link_open"]
    assert all(link.startswith(("tides/", "tests/", "pyproject.toml")) for link in links)


@pytest.mark.parametrize(
    "text",
    [
        "# a",
        "#",
        "- a",
        "+ a",
        "1. a",
        "2) a",
        "---",
        "> a",
        "__init__",
        "a *b* <c> &lt;",
        "```",
        "a\\",
    ],
)
def test_a_description_reads_as_it_was_written(text):
    data = replace(EMPTY, project=replace(EMPTY.project, description=text))
    opening, content = parse(data)[5:7]
    assert opening.type == "paragraph_open"
    assert [(child.type, child.content) for child in content.children] == [("text", text)]


def test_mermaid_parses_the_diagram_and_draws_names_as_text(browser, npm_script):
    page = browser.new_page()
    page.add_script_tag(content=npm_script("mermaid/dist/mermaid.min.js"))
    names = ["end", "click", "__init__", "1. a", "中文", *sorted(set(MARKUP.split()))]
    awkward = [
        replace(EMPTY, areas=tuple(replace(TIDES.areas[3], name=name) for name in some))
        for some in (names[:15], names[15:])
    ]
    for data in (TIDES, with_markup(), tangled(0, count=40), *awkward):
        assert len(diagram(data)) < 5000
        assert page.evaluate("text => mermaid.parse(text)", diagram(data))
    for data in awkward:
        labels = page.evaluate(
            """async (text) => {
                document.body.innerHTML = (await mermaid.render("drawn", text)).svg;
                return [...document.querySelectorAll(".node")].map((node) => node.textContent);
            }""",
            diagram(data),
        )
        assert sorted(labels) == sorted(area.name for area in data.areas)


@pytest.mark.parametrize("data", [TIDES, with_markup()], ids=["plain", "markup"])
def test_a_budget_is_never_exceeded_and_more_never_gives_less(data):
    sizes = []
    for budget in range(330, 2000, 37):
        sizes.append(estimate_tokens(render(data, "markdown", Options(budget=budget))))
        assert sizes[-1] <= budget
    assert sizes == sorted(sizes)


def test_a_small_budget_keeps_the_essentials_and_says_so():
    text = render(TIDES, "markdown", Options(budget=250))
    assert "tides/cli.py:10" in text
    assert "tides/forecast.py" in text
    assert "mermaid" not in text
    assert "This map was shortened to fit." in text


def test_an_ample_budget_changes_nothing():
    assert render(TIDES, "markdown", Options(budget=100_000)) == render(TIDES, "markdown")


@pytest.mark.parametrize("budget", [-1, 0, 10])
def test_a_useless_budget_is_refused(budget):
    with pytest.raises(UsageError, match="budget"):
        render(TIDES, "markdown", Options(budget=budget))


def test_mermaid_draws_the_system_the_data_model_and_a_sequence(browser, npm_script):
    page = browser.new_page()
    page.add_script_tag(content=npm_script("mermaid/dist/mermaid.min.js"))

    def drawn(data):
        return page.evaluate(
            """async (diagrams) => {
                const texts = [];
                for (const [n, diagram] of diagrams.entries()) {
                    document.body.innerHTML = (await mermaid.render(`d${n}`, diagram)).svg;
                    document.querySelector("svg style").remove();
                    texts.push(document.body.textContent);
                }
                return texts;
            }""",
            [token.content for token in parse(data) if token.info == "mermaid"],
        )

    system, entities, sequence, _areas = drawn(SHOP)
    assert all(word in system for word in ("storefront", "HTTP", "queue", "PostgreSQL"))
    assert all(word in entities for word in ("Order", "Customer"))
    assert all(word in sequence for word in ("POST /orders/{shop}", "writes Order", "mailer"))
    assert len(drawn(with_markup(SHOP))) == 4
    assert page.locator("img").count() == 0


@pytest.mark.parametrize("data", [SHOP, with_markup(SHOP)], ids=["plain", "markup"])
def test_tables_have_every_row_and_keep_their_columns(data):
    html = PARSER.render(render(data, "markdown"))
    listed = [data.entities, data.routes, data.commands, data.jobs, data.configuration]
    bodies = [part.partition("</tbody>")[0] for part in html.split("<tbody>")[1:]]
    assert [body.count("<tr>") for body in bodies] == list(map(len, listed))
    assert bodies[1].count('<td><a href="api/views.py') == len(data.routes)
    assert "<img" not in html


def test_the_other_paths_take_a_line_each():
    assert "- List the orders: `list_orders`\n" in render(SHOP, "markdown", Options(root=None))


def test_a_models_choice_is_named_even_in_a_short_map():
    data = replace(TIDES, choices=(Choice("core_files", "small-model"),))
    text = render(data, "markdown", Options(budget=300))
    assert "*A model (small-model) chose these from a shortlist.*" in text


def test_packages_say_which_others_they_use():
    assert "- **`gauge`** in `gauge` · Uses `tides`.\n" in render(TIDES, "markdown")
