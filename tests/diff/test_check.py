"""A map is stale when it is untrue or lacks a fact, and never for its ranking."""

import shutil
from pathlib import Path

import pytest

import cartographer
from cartographer.cli import main
from tests.running import TIDES

RELEASED = Path(__file__).parents[1] / "compatibility/0.1.0"
BUSY = "from shop.prices import total\n" + "".join(
    f"def step{n}():\n    return total([{n}])\n" for n in range(30)
)


def mapped(shop):
    return cartographer.map_repo(shop.root, jobs=1)


def write_all(shop):
    names = ("map.md", "map.html", "map.json", "map.tour")
    onboarding = mapped(shop)
    for name in names:
        onboarding.write(shop.root / name)
    onboarding.write(shop.root / "short.md", budget=400)
    return [shop.root / name for name in (*names, "short.md")]


def test_a_drifted_ranking_is_not_stale(shop):
    outputs, before = write_all(shop), mapped(shop)
    shop.write(f"--- shop/busy.py\n{BUSY}")
    shop.edit("shop/app.py", "    return total(", "    step1()\n    return total(")
    shop.edit("shop/app.py", "app = ", "from shop.busy import step1\napp = ")
    after = mapped(shop)

    assert {core.file for core in after.core_files} != {core.file for core in before.core_files}
    assert [after.check(output) for output in outputs] == [[]] * len(outputs)


@pytest.mark.parametrize(
    ("path", "old", "new", "reason"),
    [
        (
            "shop/app.py",
            "/offers/",
            "/deals/",
            "- route: GET /offers/{code} shop/app.py show_offer",
        ),
        ("shop/prices.py", "SHOP_CURRENCY", "SHOP_MONEY", "+ key: SHOP_MONEY"),
        ("shop/models.py", "class Order", "class Sale", "+ entity: Sale shop/models.py"),
        (
            "shop/app.py",
            "total([1, 2])",
            "3",
            "- hop: shop/app.py create_order → shop/prices.py total",
        ),
        (
            "pyproject.toml",
            "[tool",
            '[project.scripts]\nprice = "shop.prices:total"\n[tool',
            "+ entry point: shop/prices.py total",
        ),
    ],
)
def test_a_change_of_fact_is_stale_in_every_format(shop, path, old, new, reason):
    *whole, short = write_all(shop)
    shop.edit(path, old, new)
    after = mapped(shop)
    assert all(reason in after.check(output) for output in whole)
    assert after.check(short) or "`total`" not in short.read_text()


def test_one_renamed_route_among_many_is_noticed(shop):
    routes = "".join(f'@app.get("/r{n}")\ndef r{n}():\n    pass\n' for n in range(60))
    shop.edit("shop/app.py", "@app.post", f"{routes}@app.post")
    mapped(shop).write(shop.root / "map.md")
    shop.edit("shop/app.py", '"/r59"', '"/other"')
    assert "at least one route" in mapped(shop).check(shop.root / "map.md")[0]


def test_a_writer_that_only_a_table_names_is_noticed(shop):
    shop.write(
        "--- shop/archive.py\nfrom sqlalchemy.orm import Session\nfrom shop.models import Order\n"
        + "".join(f"def job{n}():\n    pass\n" for n in range(9))
        + "def _restore(session: Session):\n    session.add(Order())\n"
    )
    mapped(shop).write(shop.root / "map.md")
    shop.edit("shop/archive.py", "_restore", "_reload")
    assert mapped(shop).check(shop.root / "map.md") == [
        "a symbol in its tables or its further paths is gone"
    ]


def test_if_stale_leaves_a_true_map_alone(shop):
    output = shop.root / "map.md"
    command = [str(shop.root), "--if-stale", "-o", str(output)]
    assert main(command) == 0
    written = output.read_text()

    shop.edit("shop/prices.py", "import os", "\n\nimport os")
    assert main(command) == 0
    assert output.read_text() == written

    shop.edit("shop/app.py", "/offers/", "/deals/")
    assert main(command) == 0
    assert output.read_text() != written


@pytest.mark.parametrize("name", ["map.md", "map.json"])
def test_a_map_of_the_first_release_is_judged_by_its_claims(project, name):
    tides = project(f"{TIDES}--- tides/web.py\n--- tides/broken.py\nx = 1\n")
    output = Path(shutil.copy(RELEASED / name, tides.root))
    assert mapped(tides).check(output) == []
    tides.edit("tides/report.py", "row", "line")
    assert mapped(tides).check(output) == ["- step: tides/report.py row"]
