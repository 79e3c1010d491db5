"""What a diff says has changed, what reaches it, and what it breaks."""

import pytest

import cartographer
from tests.running import commit


def test_an_edit_is_traced_to_its_route_and_its_test(shop):
    shop.edit("shop/prices.py", "1.2", "1.25")
    diff = shop.diff()

    assert [(c.file, c.symbol, c.change) for c in diff.changed] == [
        ("shop/prices.py", "with_tax", "changed")
    ]
    (route,) = diff.routes
    assert (route.method, route.path, route.change) == ("POST", "/orders", "affected")
    assert [hop.symbol for hop in route.way] == ["create_order", "total", "with_tax"]
    assert [(test.file, test.reason) for test in diff.tests] == [
        (
            "tests/test_checkout.py",
            "It has the address of `POST /orders`, which leads to `with_tax`.",
        )
    ]
    assert diff.test_command.endswith("pytest tests/test_checkout.py")
    assert "journey" in {each.kind for each in diff.reached_from}
    assert not diff.broken
    assert not diff.untested


def test_code_that_no_test_reaches_gets_none(shop):
    shop.edit("shop/prices.py", "10", "15")
    diff = shop.diff()
    assert diff.tests == ()
    assert [hop.symbol for hop in diff.untested] == ["discount"]
    assert "None was seen to reach the change." in diff.to_text()


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (
            "a.py",
            "def f(a, b):\n    return g('x', a + b)\n",
            'def f(\n    a,\n    b,\n):\n    """Doc."""\n    # Why.\n    return (g("x", a+b))\n',
        ),
        ("a.ts", "function f(a) { return g('x', a) }", 'function f(a) {\n  return g("x", a);\n}'),
        ("a.go", "package a\nfunc F() { g() }\n", "package a\n// F.\nfunc F() {\n\tg()\n}\n"),
        ("A.java", "class A { A() { g(); } }", "class A {\n  A() {\n    g(); // Why.\n  }\n}"),
        ("a.rb", "def f\n  g 'x'\nend\n", '# Why.\ndef f\n\n    g "x"\nend\n'),
        ("a.js", "const f = x => ({'a': 'it\\'s'})", 'const f = (x) => ({ a: "it\'s" });'),
        ("a.ts", "const f = async x => x", "const f = async (x) => x;"),
        ("a.py", "for (a, b) in c: d = 1, 'it\\'s'", 'for a, b in c: d = (1, "it\'s")'),
        ("a.py", "def f(): pass\ndef g(): f()\n", "def g(): f()\ndef f(): pass\n"),
    ],
)
def test_layout_comments_and_order_are_no_change(project, path, before, after):
    repo = project(f"--- {path}\n{before}")
    repo.write(f"--- {path}\n{after}")
    assert repo.changed() == set()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    return result", "        return result"),
        ("def total", "@cache\ndef total"),
        ("result = 0", "result = (0,)"),
    ],
)
def test_a_change_of_structure_alone_is_one(shop, old, new):
    shop.edit("shop/prices.py", old, new)
    assert shop.changed() == {("total", "changed")}


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", 'def f():\n    return "a b\\n"\n'),
        ("a.js", "function f() {\n  return `a b${1}`\n}\n"),
        ("a.rs", 'fn f() {\n    println!("a b\\n");\n}\n'),
        ("a.go", 'package a\nfunc f() string {\n\treturn "a b\\n"\n}\n'),
        ("a.kt", 'fun f(): String {\n    return "a b\\n"\n}\n'),
        ("a.php", '<?php\nfunction f() {\n    return "a b\\n";\n}\n'),
    ],
)
def test_a_space_inside_a_string_is_a_change(project, path, code):
    repo = project(f"--- {path}\n{code}")
    repo.edit(path, "a b", "a  b")
    assert repo.changed() == {("f", "changed")}


@pytest.mark.parametrize(
    ("path", "code", "old", "new"),
    [
        ("a.py", 'def f():\n    g(1, "")\n', ', ""', ""),
        ("a.js", "function f() {\n  g(1, '')\n}\n", ", ''", ""),
        ("a.js", "function f(a) {\n  const [, b] = a\n}\n", "[, b]", "[b]"),
        ("a.rs", "fn f() {\n    vec![0; 5];\n}\n", "0;", "0,"),
    ],
)
def test_punctuation_that_has_a_meaning_is_a_change(project, path, code, old, new):
    repo = project(f"--- {path}\n{code}")
    repo.edit(path, old, new)
    assert repo.changed() == {("f", "changed")}


def test_a_renamed_folder_changes_no_dependency(shop):
    (shop.root / "shop").rename(shop.root / "store")
    shop.edit("store/app.py", "shop", "store")
    shop.edit("tests/test_start.py", "shop", "store")
    diff = shop.diff()
    assert (diff.dependencies, diff.changed, diff.broken) == ((), (), ())


def test_an_import_that_may_still_work_is_not_broken(project):
    repo = project(
        "--- a.py\ntry:\n    import fast\nexcept ImportError:\n    fast = None\nimport linked\n"
        "--- fast.py\nx = 1\n--- linked.py\ny = 1\n"
        "--- a.js\nimport rates from './rates'\n--- rates.js\nexport default {}\n"
    )
    (repo.root / "fast.py").unlink()
    (repo.root / "rates.js").rename(repo.root / "rates.json")
    (repo.root / "linked.py").rename(repo.root / "target.py")
    (repo.root / "linked.py").symlink_to("target.py")
    assert not repo.diff().broken


def test_a_moved_function_is_no_change_but_its_stale_importer_is_broken(shop):
    moved = 'def discount(code):\n    return {"spring": 10}.get(code, 0)\n'
    shop.edit("shop/prices.py", moved, "")
    shop.write(f"--- shop/offers.py\n{moved}")
    assert [(each.file, each.kind) for each in shop.diff().broken] == [("shop/app.py", "call")]

    shop.edit(
        "shop/app.py", "import discount, total", "import total\nfrom shop.offers import discount"
    )
    diff = shop.diff()
    assert not diff.broken
    assert "discount" not in {each.symbol for each in diff.changed}


def test_a_renamed_route_breaks_its_client(shop):
    shop.edit("shop/app.py", '"/orders"', '"/purchases"')
    diff = shop.diff()
    assert [(r.path, r.change) for r in diff.routes] == [
        ("/orders", "removed"),
        ("/purchases", "added"),
    ]
    assert [(each.file, each.line, each.reason) for each in diff.broken] == [
        ("web/orders.js", 2, "It requests `POST /orders`, which is gone.")
    ]
    shop.edit("web/orders.js", '"/orders"', '"/purchases"')
    assert not shop.diff().broken


@pytest.mark.parametrize(
    ("path", "server"),
    [
        (
            "app.py",
            "import flask\napp = flask.Flask('a')\n"
            "@app.get('/offers/<code>')\ndef show(code):\n    return code\n",
        ),
        (
            "app.js",
            "const app = require('express')()\n"
            "app.get('/offers/:code', (req, res) => {\n  res.send(req.params.code)\n})\n",
        ),
    ],
)
def test_a_route_stays_when_only_its_parameter_is_renamed(project, path, server):
    repo = project(f"--- {path}\n{server}--- web.js\nfetch('/offers/spring')\n")
    repo.edit(path, "code", "voucher")
    diff = repo.diff()
    assert [(r.path, r.change) for r in diff.routes] == [("/offers/{voucher}", "affected")]
    assert [each.change for each in diff.changed if each.kind != "module"] == ["changed"]
    assert not diff.broken


def test_a_renamed_function_breaks_its_callers(shop):
    shop.edit("shop/prices.py", "def with_tax", "def taxed")
    assert [(each.file, each.line, each.reason) for each in shop.diff().broken] == [
        ("shop/prices.py", 10, "It uses `with_tax`, which is gone.")
    ]


@pytest.mark.parametrize("replacement", ["from taxes import with_tax", "with_tax = abs"])
def test_a_name_that_comes_from_elsewhere_is_not_broken(shop, replacement):
    shop.edit("shop/prices.py", "def with_tax(price):\n    return price * 1.2", replacement)
    assert not shop.diff().broken


def test_a_removed_override_is_not_broken(project):
    override = "    def save(self):\n        super().save()\n"
    model = f"import orm\nclass A(orm.Model):\n    x = 1\n{override}"
    repo = project(f"--- a.py\n{model}def f():\n    A().save()\n")
    repo.edit("a.py", override, "")
    assert not repo.diff().broken


def test_a_deleted_file_breaks_its_importers(shop):
    (shop.root / "shop/prices.py").unlink()
    broken = {(each.file, each.line) for each in shop.diff().broken if each.kind == "import"}
    assert broken == {("shop/app.py", 3), ("tests/test_start.py", 1)}


def test_a_new_field_needs_a_migration(shop):
    shop.edit("shop/models.py", "    id =", "    note = Column(String)\n    id =")
    diff = shop.diff()
    (order,) = diff.entities
    assert (order.name, order.change) == ("Order", "changed")
    assert [(field.name, field.change) for field in order.fields] == [("note", "added")]
    assert [each.kind for each in diff.broken] == ["migration"]

    shop.write("--- migrations/002.sql\nALTER TABLE orders ADD COLUMN note TEXT;\n")
    assert not shop.diff().broken


def test_keys_and_needs_are_compared_and_no_default_is_shown(shop):
    shop.edit(
        "shop/prices.py",
        '"EUR")',
        '"hunter2")\nimport redis\nredis.from_url(os.environ["REDIS_URL"])',
    )
    diff = shop.diff()
    assert [(key.name, key.change) for key in diff.configuration] == [
        ("SHOP_CURRENCY", "changed"),
        ("REDIS_URL", "added"),
    ]
    assert [(need.name, need.change) for need in diff.needs] == [("redis", "added")]
    assert "hunter2" not in diff.to_json()


def test_a_cycle_and_a_dependency_are_reported_only_when_new(shop):
    shop.edit("shop/prices.py", "import os", "import os\nfrom shop import app")
    diff = shop.diff()
    assert [cycle.files for cycle in diff.cycles] == [("shop/prices.py", "shop/app.py")]
    assert [(each.change, each.file) for each in diff.dependencies] == [("added", "shop/prices.py")]

    commit(shop.root)
    shop.edit("shop/prices.py", "1.2", "1.3")
    assert not shop.diff().cycles


def test_an_edited_test_comes_first_and_one_command_runs_all(shop):
    shop.edit("shop/prices.py", "1.2", "1.25")
    shop.edit("tests/test_start.py", "assert shop", "assert shop.prices")
    assert shop.diff().test_command.endswith("pytest tests/test_start.py tests/test_checkout.py")


def test_explain_and_where_offer_the_same_tests(shop):
    index = cartographer.index_repo(shop.root)
    assert [test.file for test in index.explain("with_tax").tests] == ["tests/test_checkout.py"]
    assert index.where("with_tax").places[0].tests == index.explain("with_tax").tests
    assert index.explain("discount").tests == ()


def test_a_file_that_cannot_be_parsed_is_noted_and_breaks_nothing(shop):
    shop.edit("shop/prices.py", "def with_tax(price):", "def (((")
    diff = shop.diff()
    assert not diff.broken
    assert "`shop/prices.py` could not be read whole" in diff.notes[0]


def test_the_last_matching_owner_of_the_base_is_named(shop):
    shop.write("--- .github/CODEOWNERS\n* @all\n/shop/ @back @ann # Why\nweb/*.js\n")
    commit(shop.root)
    shop.write("--- .github/CODEOWNERS\n* @intruder\n--- web/new.js\n--- shop/new.py\n")
    assert {owner.name: owner.files for owner in shop.diff().owners} == {
        "@all": (".github/CODEOWNERS",),
        "@ann": ("shop/new.py",),
        "@back": ("shop/new.py",),
    }


def test_history_names_a_companion_that_was_left_alone(shop):
    for number in range(3):
        shop.write(f"--- shop/rates.py\nRATE = {number}\n--- RATES.md\n{number}\n")
        commit(shop.root)
    shop.write("--- shop/rates.py\nRATE = 9\n")
    assert not shop.diff().companions
    assert [each.file for each in shop.diff(history=True).companions] == ["RATES.md"]


def test_a_template_that_loses_its_last_link_is_not_removed(shop):
    shop.write('--- shop/templates/cart.html\n<form action="/orders" method="post"></form>\n')
    commit(shop.root)
    shop.write("--- shop/templates/cart.html\n<p>Closed.</p>\n")
    assert shop.changed() == set()


def test_a_type_among_many_gets_the_test_that_is_named_after_it(project):
    types = "".join(
        f"class {c}Field:\n    def parse(self):\n        return '{c}'\n" for c in "ABCDEF"
    )
    repo = project(
        f"--- fields.py\n{types}"
        "--- tests/test_fields.py\nfrom fields import AField\ndef test_a():\n    AField().parse()\n"
        "--- tests/test_bfield.py\nfrom fields import BField\ndef test_b():\n    BField()\n"
    )
    repo.edit("fields.py", "'B'", "'b'")
    assert repo.diff().tests[0].file == "tests/test_bfield.py"
    explained = cartographer.index_repo(repo.root).explain("BField.parse")
    assert [test.file for test in explained.tests] == ["tests/test_bfield.py"]


@pytest.mark.parametrize(
    ("fixture", "path", "test"),
    [
        (
            "--- Card.vue\n<template><p>{{ 10 }}</p></template>\n"
            "--- Card.spec.ts\nimport Card from './Card.vue'\nit('draws', () => mount(Card))\n",
            "Card.vue",
            "Card.spec.ts",
        ),
        (
            "--- app/models/user.rb\nclass User\n  def age\n    10\n  end\nend\n"
            "--- app/serializers/user.rb\nmodule Serializers\nend\n"
            "--- spec/models/user_spec.rb\ndescribe 'users' do\n  it 'loads'\nend\n"
            "--- spec/support/test_helper.rb\nUser.new.age\n",
            "app/models/user.rb",
            "spec/models/user_spec.rb",
        ),
        (
            "--- shop/hooks.py\ndef limit_basket(form):\n    return form['max_items'] < 10\n"
            "--- tests/test_basket.py\ndef test_full(page):\n    page.fill('max_items')\n"
            "--- tests/test_basket_colours.py\ndef test_red(page):\n    page.open()\n",
            "shop/hooks.py",
            "tests/test_basket.py",
        ),
    ],
    ids=["a component", "a mirrored path", "rare words"],
)
def test_a_test_that_calls_nothing_is_found_by_its_name_and_words(project, fixture, path, test):
    repo = project(fixture)
    repo.edit(path, "10", "20")
    assert [each.file for each in repo.diff().tests] == [test]


def test_a_rust_module_that_uses_its_parent_is_no_cycle(project):
    repo = project(
        '--- Cargo.toml\n[package]\nname = "a"\n--- src/main.rs\nmod db;\npub fn log() {}\n'
        "--- src/db.rs\npub fn save() {}\n"
    )
    repo.write("--- src/db.rs\nuse crate::log;\npub fn save() { log() }\n")
    assert not repo.diff().cycles


def test_a_call_through_an_interface_is_no_dependency_on_its_implementation(project):
    repo = project(
        "--- core/ports.py\nclass Store:\n    def save(self): ...\n"
        "--- sql/store.py\nfrom core.ports import Store\n"
        "class SqlStore(Store):\n    def save(self):\n        print()\n"
        "--- web/views.py\ndef submit():\n    pass\n"
    )
    repo.write(
        "--- web/views.py\nfrom core.ports import Store\n"
        "def submit(store: Store):\n    store.save()\n"
    )
    assert [(each.area, each.uses) for each in repo.diff().dependencies] == [("web", "core")]


@pytest.mark.parametrize("around", ["{}", "function start() {{\n{}}}\nstart()\n"])
def test_start_up_code_affects_no_route_that_it_only_declares(project, around):
    start_up = "warm()\napp.get('/live', probes.live)\napp.get('/ready', probes.ready)\n"
    repo = project(
        "--- app.js\nconst app = require('express')()\nconst probes = require('probes')\n"
        "function warm() {\n  return 10\n}\n" + around.format(start_up)
    )
    assert len(cartographer.index_repo(repo.root).routes().routes) == 2
    repo.edit("app.js", "10", "20")
    assert not repo.diff().routes


def test_an_integration_test_is_known_by_its_suffix(project):
    repo = project(
        "--- src/main/java/Feeds.java\nclass Feeds { int limit() { return 10; } }\n"
        "--- src/test/java/UsersTest.java\nclass UsersTest { @Test void adds() {} }\n"
        "--- src/test/java/FeedsIT.java\nclass FeedsIT { @Test void lists() {} }\n"
    )
    repo.edit("src/main/java/Feeds.java", "10", "20")
    assert [test.file for test in repo.diff().tests] == ["src/test/java/FeedsIT.java"]


def test_bun_runs_tests_where_no_other_runner_is_named(project):
    repo = project(
        "--- package.json\n{}\n--- bun.lock\n--- cart.js\nexport const size = () => 10\n"
        "--- cart.test.js\nit('counts', () => {})\n"
    )
    repo.edit("cart.test.js", "counts", "adds")
    assert repo.diff().test_command == "bun test ./cart.test.js"


def test_a_browser_test_gets_its_own_runner(project):
    repo = project(
        '--- package.json\n{"devDependencies": {"vitest": "3", "cypress": "14"}}\n'
        "--- src/cart.js\nexport const size = () => 10\n"
        "--- src/cart.test.js\nit('counts', () => {})\n"
        "--- cypress/e2e/cart.cy.js\nit('opens', () => cy.visit('/'))\n"
    )
    repo.edit("src/cart.test.js", "counts", "adds")
    repo.edit("cypress/e2e/cart.cy.js", "opens", "shows")
    assert repo.diff().test_command == (
        "npx cypress run --spec cypress/e2e/cart.cy.js && npx vitest run src/cart.test.js"
    )


def test_a_route_that_only_names_a_type_does_not_reach_its_hooks(project):
    app = project("""
        --- app.py
        from flask import Flask
        app = Flask(__name__)
        class Widget:
            def on_paint(self): return 1
        @app.get("/made")
        def made(): return Widget()
        @app.get("/named")
        def named(thing): return isinstance(thing, Widget)
    """)
    app.edit("app.py", "return 1", "return 2")
    assert [route.path for route in app.diff().routes] == ["/made"]
