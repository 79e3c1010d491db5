"""Services, needs, settings and commands, as the map and `explain` show them."""

import pytest

import cartographer
from cartographer.errors import TargetError
from cartographer.wording.tokens import estimate_tokens

SHOP = """
    --- compose.yaml
    services:
      api:
        build: ./api
        depends_on: [db]
        environment:
          PRICES_URL: http://prices:8000
          SECRET_KEY: ${SECRET_KEY:?}
      jobs:
        build: ./api
        command: celery -A tasks worker
      prices:
        build: ./prices
      migrate:
        build: ./api
      db:
        image: postgres:17
        ports: ["5432:5432"]
      cache:
        image: redis
        profiles: [cache]
      mail:
        image: axllent/mailpit
    --- .env
    SECRET_KEY=only-in-the-real-file
    REAL_ONLY=1
    --- .env.example
    # How many rows a page has.
    PAGE_SIZE=50
    # LEGACY_MODE=1
    --- api/requirements.txt
    flask
    psycopg
    --- api/Dockerfile
    FROM python
    CMD ["python", "app.py"]
    --- api/app.py
    import os
    from flask import Flask
    from tasks import ship
    app = Flask(__name__)
    DATABASE = os.getenv("DATABASE_URL")
    PASSWORD = os.getenv("ADMIN_PASSWORD", "hunter2-Zq81")
    def number(name, default=None):
        return int(os.environ[name]) if name in os.environ else default
    @app.post("/api/orders")
    def order():
        ship.delay()
        return number("PAGE_SIZE", 20), number("LIMIT")
    if __name__ == "__main__":
        app.run()
    --- api/tasks.py
    from celery import Celery
    queue = Celery()
    @queue.task
    def ship(): ...
    --- api/tests/test_app.py
    import os
    ONLY = os.environ["ONLY_IN_TESTS"]
    --- prices/Dockerfile
    FROM golang
    EXPOSE 8000
    --- prices/go.mod
    module prices
    --- prices/main.go
    package main
    import "net/http"
    func price(w http.ResponseWriter, r *http.Request) {}
    func main() { http.HandleFunc("/price", price); http.ListenAndServe(":8000", nil) }
    --- web/package.json
    {"name": "web", "main": "main.js", "scripts": {"start": "node main.js"}}
    --- web/index.html
    <script type="module" src="main.js"></script>
    --- web/main.js
    function order() { return fetch("/api/orders", { method: "POST" }); }
    order();
"""


@pytest.fixture
def shop(repo):
    return cartographer.index_repo(repo(SHOP))


@pytest.fixture
def mapped(repo):
    return lambda fixture: cartographer.map_repo(repo(fixture))


def commands(onboarding):
    return [(each.purpose, each.command) for each in onboarding.project.commands]


class TestServices:
    def test_each_has_a_kind_an_entry_point_and_its_calls(self, shop):
        onboarding = shop.map()
        found = {
            each.name: (each.kind, each.entry.file, [(c.service, c.via) for c in each.calls])
            for each in onboarding.services
        }
        assert found == {
            "web": ("client", "web/main.js", [("api", "http")]),
            "api": ("service", "api/app.py", [("jobs", "queue"), ("prices", "http")]),
            "prices": ("service", "prices/main.go", []),
            "jobs": ("worker", "api/tasks.py", []),
        }
        listed = {entry.file for entry in onboarding.entrypoints}
        assert {each.entry.file for each in onboarding.services} <= listed

    def test_each_has_only_its_own_needs(self, shop):
        needs = {each.name: each.needs for each in shop.map().services}
        assert (needs["api"], needs["prices"], needs["web"]) == (("postgres",), (), ())

    def test_kubernetes_joins_workloads_by_their_services_names(self, mapped):
        onboarding = mapped("""
            --- k8s/all.yaml
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: front}
            spec:
              template:
                spec:
                  containers:
                    - image: registry.example/shop/front:v1
                      ports: [{containerPort: 80}]
                      env: [{name: CART_ADDR, value: "carts:7070"}]
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: cart}
            spec:
              template:
                metadata: {labels: {app: cart}}
                spec: {containers: [{image: cart}]}
            ---
            apiVersion: v1
            kind: Service
            metadata: {name: carts}
            spec: {selector: {app: cart}}
            --- k8s/chart.yaml
            apiVersion: {{ .Values.version }}: [
            --- front/go.mod
            module front
            --- front/main.go
            package main
            func main() {}
            --- cart/go.mod
            module cart
            --- cart/main.go
            package main
            func main() {}
        """)
        assert {each.name: each.uses for each in onboarding.services} == {
            "front": ("cart",),
            "cart": (),
        }

    def test_a_library_gains_nothing(self, mapped):
        onboarding = mapped("""
            --- pyproject.toml
            [project]
            name = "rows"
            --- Dockerfile
            FROM python
            --- rows/__init__.py
            import sqlite3
            def connect(path): return sqlite3.connect(path)
        """)
        assert not (onboarding.services or onboarding.needs or onboarding.configuration)
        text = onboarding.to_markdown()
        assert not any(
            title in text for title in ("The services", "What it needs", "Configuration")
        )


class TestNeeds:
    def test_profiles_and_mail_catchers_are_optional(self, shop):
        needs = [(need.kind, need.optional) for need in shop.map().needs]
        assert needs == [("postgres", False), ("redis", True), ("smtp", True)]

    @pytest.mark.parametrize(
        ("files", "required"),
        [
            ("", "sqlite"),
            ("--- .env.example\nDB_USER=postgres\nDB_DRIVER=mysql\n", "mysql"),
            ("--- db.py\nimport os\nURL = os.getenv('DB', 'postgresql://db/shop')\n", "postgres"),
        ],
    )
    def test_one_of_several_databases_is_the_default(self, mapped, files, required):
        onboarding = mapped(
            "--- app.py\nimport sqlite3, psycopg, pymysql, flask\napp = flask.Flask('a')\n"
            f"@app.get('/')\ndef home(): ...\n{files}"
        )
        assert len(onboarding.needs) == 3
        assert [need.kind for need in onboarding.needs if not need.optional] == [required]


class TestConfiguration:
    def test_keys_defaults_and_what_is_required(self, shop):
        found = {s.name: (s.default, s.required) for s in shop.map().configuration}
        assert found == {
            "DATABASE_URL": (None, True),
            "SECRET_KEY": (None, True),
            "PRICES_URL": (None, False),
            "PAGE_SIZE": ("20", False),
            "LIMIT": (None, False),
            "ADMIN_PASSWORD": ("[redacted]", False),
            "LEGACY_MODE": (None, False),
        }

    def test_no_secret_is_repeated(self, shop):
        onboarding, answer = shop.map(), shop.explain("ADMIN_PASSWORD")
        texts = [onboarding.to_json(), onboarding.to_markdown(), onboarding.to_html()]
        text = "".join([*texts, answer.to_json(), answer.to_text(source=True)])
        assert not any(secret in text for secret in ("hunter2", "only-in-the", "REAL_ONLY"))

    def test_explain_names_the_helpers_caller(self, shop):
        answer = shop.explain("PAGE_SIZE")
        assert answer.summary == "How many rows a page has."
        assert [(use.symbol, use.line) for use in answer.setting.readers] == [("order", 12)]
        assert "default `20`" in answer.to_text()
        assert ".env.example:2" in answer.to_text()
        with pytest.raises(TargetError):
            shop.explain("ONLY_IN_TESTS")

    def test_a_loader_of_the_projects_own_needs_a_document(self, mapped):
        onboarding = mapped("""
            --- README.md
            Set `POLL_MINUTES` to poll less often.
            --- config.py
            import os
            KNOWN = {"POLL_MINUTES": 60, "NOT_DOCUMENTED": 1}
            def load(): return {k: v for k, v in os.environ.items() if k in KNOWN}
        """)
        assert [(s.name, s.line) for s in onboarding.configuration] == [("POLL_MINUTES", 2)]

    def test_a_sample_file_gives_keys_that_documents_may_spell_as_variables(self, mapped):
        onboarding = mapped("""
            --- README.md
            Set `SHOP_MAIL_HOST`, `SHOP_MAIL_PASSWORD` and `SHOP_PORT`, but not `OTHER_PORT`.
            --- config.example.yml
            port: 80
            mail: {host: mail, password: hunter2}
            --- app.py
            print(1)
        """)
        keys = {"port", "mail.host", "mail.password"}
        variables = {"SHOP_PORT", "SHOP_MAIL_HOST", "SHOP_MAIL_PASSWORD"}
        assert {each.name for each in onboarding.configuration} == keys | variables
        assert "hunter2" not in onboarding.to_json()

    def test_only_what_fails_at_start_up_is_required(self, mapped):
        onboarding = mapped("""
            --- app.py
            import os
            url = os.getenv("STORE_ADDRESS")
            if not url:
                raise SystemExit("STORE_ADDRESS must be set")
            def notify():
                return os.environ["CHAT_TOKEN"]
        """)
        required = {each.name: each.required for each in onboarding.configuration}
        assert required == {"STORE_ADDRESS": True, "CHAT_TOKEN": False}

    def test_a_placeholder_may_hold_others(self, mapped):
        onboarding = mapped("""
            --- src/main/resources/application.properties
            cart.url=${CART_URL:http://${CART_HOST:cart}/api}
            --- src/main/java/Main.java
            class Main {}
        """)
        defaults = {each.name: each.default for each in onboarding.configuration}
        url = "http://cart/api"
        assert defaults == {"cart.url": url, "CART_URL": url, "CART_HOST": "cart"}

    @pytest.mark.parametrize(
        ("variable", "spelt"), [("TZ", "Mail:Host"), ("Mail__Host", "Mail__Host")]
    )
    def test_a_dotnet_key_is_spelt_as_the_project_sets_it(self, mapped, variable, spelt):
        onboarding = mapped(f"""
            --- compose.yaml
            services:
              web: {{build: ., environment: [{variable}=x]}}
            --- appsettings.json
            {{"Mail": {{"Host": "mail"}}}}
            --- Program.cs
            class Program {{ static void Main() {{}} }}
        """)
        assert spelt in {each.name for each in onboarding.configuration}


class TestCommands:
    def test_they_come_in_the_order_of_typing(self, shop):
        found = commands(shop.map())
        assert found[:2] == [
            ("needs", "docker compose up -d db"),
            ("configure", "cp .env.example .env"),
        ]
        assert ("run", "docker compose up --build") in found
        assert "- Set: `DATABASE_URL`, `SECRET_KEY`" in shop.map().to_markdown()

    def test_a_guide_wins_where_its_command_can_work(self, mapped):
        onboarding = mapped("""
            --- CONTRIBUTING.md
            # Contributing
            ```sh
            git clone https://example.com/shop
            cd shop/server
            yarn install
            npm run build
            npm run dev -- --port <port>
            $ npm run start  # on port 80
            ```
            ## Deployment
            ```sh
            npm run serve
            ```
            --- server/package-lock.json
            --- server/package.json
            {"scripts": {"dev": "node main.js", "start": "node main.js", "serve": "node main.js"}}
            --- server/main.js
            console.log(1);
        """)
        assert commands(onboarding) == [
            ("install", "cd server && npm install"),
            ("run", "cd server && npm run start"),
        ]
        assert (onboarding.project.commands[1].file, onboarding.project.commands[1].line) == (
            "CONTRIBUTING.md",
            8,
        )
        assert [(each.kind, each.file) for each in onboarding.guides] == [
            ("contributing", "CONTRIBUTING.md")
        ]

    def test_scripts_with_no_manifest_take_the_readmes(self, mapped):
        onboarding = mapped("""
            --- README.md
            ```
            pip install torch numpy
            python train.py --fast
            python missing.py
            ```
            --- train.py
            print("training")
        """)
        assert commands(onboarding) == [
            ("install", "pip install torch numpy"),
            ("run", "python train.py --fast"),
        ]

    def test_a_users_install_is_not_a_contributors(self, mapped):
        onboarding = mapped("""
            --- README.md
            ```
            pip install rows
            ```
            --- pyproject.toml
            [project]
            name = "rows"
            optional-dependencies = { test = ["pytest"] }
            --- rows/__init__.py
            def read(): ...
        """)
        assert commands(onboarding) == [("install", "pip install -e '.[test]'")]

    def test_a_django_site_inside_a_pytest_project_runs_pytest(self, repo):
        folder = repo("""
            --- pyproject.toml
            [project]
            name = "site"
            [tool.pytest.ini_options]
            --- uv.lock
            --- src/manage.py
            import django
            --- src/notes/views.py
            def show(): ...
            --- src/notes/test_views.py
            from notes.views import show
            class TestShow:
                def test_it(self): show()
        """)
        (test,) = cartographer.index_repo(folder).explain("show").tests
        assert test.command == "uv run pytest src/notes/test_views.py"


@pytest.mark.parametrize("budget", [150, 400])
def test_the_budget_holds(shop, budget):
    assert estimate_tokens(shop.map().to_markdown(budget=budget)) <= budget


def test_a_helper_in_a_test_folder_is_no_test_to_run(repo):
    folder = repo("""
        --- package.json
        {"scripts": {"test": "vitest"}}
        --- src/render.ts
        export function render() {}
        --- src/page.test.ts
        import { render } from "./render";
        it("renders", () => render());
        --- src/test/render.ts
        import { render } from "../render";
        export function TestProviders() { render(); }
        --- src/test/setup.ts
        export const ready = true;
    """)
    tests = cartographer.index_repo(folder).explain("src/render.ts").tests
    assert [test.file for test in tests] == ["src/page.test.ts"]


def test_a_client_calls_a_service_through_its_generated_code(repo):
    root = repo("""
--- compose.yml
services:
  api: {build: ./api}
  web: {build: ./web}
--- api/requirements.txt
flask
--- api/app.py
from flask import Flask

app = Flask(__name__)


@app.get("/api/orders")
def orders():
    return []
--- web/package.json
{"name": "web"}
--- web/index.html
<script type="module" src="main.js"></script>
--- web/main.js
import { listOrders } from "./sdk.gen.js";

listOrders();
--- web/sdk.gen.js
// This file is auto-generated by @hey-api/openapi-ts
export const listOrders = () => fetch("/api/orders");
""")
    index = cartographer.index_repo(root)
    assert {each.path: each.role for each in index.files}["web/sdk.gen.js"] == "generated"
    assert {each.name: each.uses for each in index.map().services} == {"web": ("api",), "api": ()}


def test_an_application_with_no_server_needs_its_database(mapped):
    onboarding = mapped("""
        --- main.py
        import sqlite3
        def main():
            db = sqlite3.connect("notes")
            db.execute("CREATE TABLE notes (body text)")
            db.execute("SELECT body FROM notes")
        if __name__ == "__main__":
            main()
    """)
    assert [(need.kind, need.optional) for need in onboarding.needs] == [("sqlite", False)]


def test_a_key_in_a_module_of_defaults_has_its_own_line(mapped):
    onboarding = mapped("""
        --- app.py
        from flask import Flask
        app = Flask(__name__)
        app.config.from_object("defaults")
        app.config.from_pyfile("shop.cfg")
        --- defaults.py
        PAGE_SIZE = 20
        TITLE = "Shop"
    """)
    assert {each.name: each.line for each in onboarding.configuration} == {
        "PAGE_SIZE": 1,
        "TITLE": 2,
    }


SERVER = """
    --- requirements.txt
    flask
    --- app.py
    import os
    from flask import Flask
    app = Flask(__name__)
    @app.get("/")
    def home(): ...
"""


def required(onboarding):
    needs = {need.kind for need in onboarding.needs if not need.optional}
    return needs, {key.name for key in onboarding.configuration if key.required}


def test_a_setup_with_rival_databases_requires_none_of_its_containers(mapped):
    onboarding = mapped(f"""{SERVER}
    --- compose.yaml
    services:
      web: {{build: ., depends_on: [postgres, mysql, queue]}}
      postgres: {{image: postgres}}
      mysql: {{image: mysql}}
      queue: {{image: rabbitmq}}
    """)
    assert {need.kind for need in onboarding.needs} == {"postgres", "mysql", "rabbitmq"}
    assert required(onboarding) == (set(), set())


def test_an_unknown_image_is_known_by_the_variable_that_holds_its_address(mapped):
    onboarding = mapped(f"""{SERVER}
    --- compose.yaml
    services:
      web: {{build: ., environment: ["ES_HOST=search"]}}
      search: {{image: acme/tuned}}
    """)
    assert required(onboarding) == ({"elasticsearch"}, set())


def test_what_only_compose_or_an_integration_insists_on_is_not_required(mapped):
    onboarding = mapped(f"""{SERVER}
    --- integrations/slack.py
    import os
    TOKEN = os.environ["SLACK_TOKEN"]
    --- compose.yaml
    services:
      web:
        build: .
        image: shop:${{TAG:?}}
        environment: ["SECRET=${{SECRET:?}}"]
    """)
    assert required(onboarding) == (set(), {"SECRET"})


def test_a_documented_variable_counts_if_its_prefix_spells_other_keys(mapped):
    onboarding = mapped(f"""{SERVER}
    --- config.yml
    {{title: Shop, theme: dark, mail: {{port: 25}}}}
    --- README.md
    Set `SHOP_TITLE`, `SHOP_THEME` and `SHOP_MAIL_PORT`, but not `OTHER_THING`.
    Set `SHOP_MAIL_USER` if the server asks for one.
    """)
    places = {key.name: (key.file, key.line) for key in onboarding.configuration}
    assert places["SHOP_MAIL_USER"] == ("README.md", 2)
    assert "OTHER_THING" not in places


def test_a_key_whose_absence_is_caught_is_not_required(mapped):
    onboarding = mapped(f"""{SERVER}
    URL = os.environ["URL"]
    try:
        VENDOR = os.environ["VENDOR"]
        PLAN = os.environ["PLAN"]
    except KeyError:
        VENDOR = PLAN = None
    """)
    assert required(onboarding) == (set(), {"URL"})


def test_djangos_server_implies_its_migrations(mapped):
    onboarding = mapped("""
        --- requirements.txt
        django
        --- README.md
        ```sh
        python manage.py runserver 8080
        ```
        --- manage.py
        if __name__ == "__main__": ...
        --- shop/models.py
        from django.db import models
        class Order(models.Model): ...
    """)
    typed = [each.command for each in onboarding.project.commands if "manage" in each.command]
    assert typed[:2] == ["python manage.py migrate", "python manage.py runserver 8080"]


def typed(onboarding, purpose):
    return [each.command for each in onboarding.project.commands if each.purpose == purpose]


def test_a_container_that_is_built_under_a_systems_name_is_that_system(mapped):
    onboarding = mapped(f"""{SERVER}
    --- compose.yaml
    services:
      redis: {{build: {{context: ., dockerfile: redis.Dockerfile}}, ports: ["6379:6379"]}}
      api: {{build: ., ports: ["80:80"]}}
      playwright: {{build: ., environment: [BROWSER_URL=x]}}
    --- redis.Dockerfile
    FROM alpine
    CMD redis-server
    """)
    assert [each.name for each in onboarding.services] == ["api"]
    assert required(onboarding) == ({"redis"}, set())
    assert not onboarding.configuration


def test_a_librarys_worker_does_not_start_at_a_main_of_the_project(mapped):
    onboarding = mapped(f"""{SERVER}
    --- seed.py
    def main(): ...
    if __name__ == "__main__":
        main()
    --- Procfile
    release: flask db upgrade
    web: gunicorn app:app
    worker: arq jobs.Settings
    """)
    entries = {each.name: each.entry and each.entry.file for each in onboarding.services}
    assert entries == {"web": "app.py", "worker": None}
    assert typed(onboarding, "migrate") == ["flask db upgrade"]


def test_a_folder_that_a_sentence_names_holds_for_the_rest_of_its_section(mapped):
    onboarding = mapped("""
        --- pyproject.toml
        [tool.uv.workspace]
        members = ["backend"]
        --- uv.lock
        --- backend/pyproject.toml
        [project]
        name = "shop"
        --- backend/main.py
        from fastapi import FastAPI
        app = FastAPI()
        @app.get("/")
        def home(): ...
        --- DEVELOPMENT.md
        From the `backend` folder:
        ```sh
        uv sync
        ```
        Then:
        ```sh
        uv run fastapi dev --root-path=/YOUR_PREFIX
        uv run fastapi dev --reload
        ```
    """)
    assert typed(onboarding, "run") == ["cd backend && uv run fastapi dev --reload"]


def test_a_packages_scripts_migrate_but_a_test_watcher_does_not_run(mapped):
    onboarding = mapped("""
        --- package.json
        {"name": "shop", "main": "index.js", "files": ["test"],
         "scripts": {
           "dev": "vitest",
           "test": "vitest run",
           "db:migrate": "knex migrate:latest"}}
        --- index.js
        export function total() {}
    """)
    assert [(each.command, each.line) for each in onboarding.project.commands] == [
        ("npm install", 1),
        ("npm run db:migrate", 5),
        ("npm test", 4),
    ]


def test_laravels_new_settings_get_a_key_once_it_is_installed(mapped):
    onboarding = mapped("""
        --- composer.json
        {"require": {"laravel/framework": "^12"}}
        --- artisan
        #!/usr/bin/env php
        <?php require __DIR__.'/bootstrap/app.php';
        --- .env.example
        APP_KEY=
        --- public/index.php
        <?php require __DIR__.'/../bootstrap/app.php';
        --- routes/web.php
        <?php
        use Illuminate\\Support\\Facades\\Route;
        Route::get('/', function () { return 1; });
    """)
    assert typed(onboarding, "install") == ["composer install", "php artisan key:generate"]


def test_a_readme_adds_no_database_beside_the_one_whose_driver_is_imported(mapped):
    onboarding = mapped(f"""{SERVER}
    import psycopg
    psycopg.connect().execute("CREATE TABLE notes (body text)")
    psycopg.connect().execute("SELECT body FROM notes")
    --- README.md
    We left MySQL long ago.
    """)
    assert [need.kind for need in onboarding.needs] == ["postgres"]


def test_values_examples_and_the_keys_of_test_tools_are_no_settings(mapped):
    onboarding = mapped(f'''{SERVER}
    --- config.py
    """Reads keys such as `env.LISTEN_PORT`."""
    import os
    SECRET = os.getenv("APP_SECRET")
    UNSAFE = ["CHANGE_ME"]
    --- internal/testutil/server.py
    import os
    SKIP = os.getenv("SKIP_CONTAINERS")
    --- README.md
    Replace `APP_SECRET=CHANGE_ME`.
    ''')
    assert [each.name for each in onboarding.configuration] == ["APP_SECRET"]


REUSABLE_APP = """
    --- pyproject.toml
    [project]
    name = "tags"
    --- tags/__init__.py
    def parse(text): return text.split()
    --- tests/settings.py
    INSTALLED_APPS = ["tags"]
    --- tests/test_parse.py
    import unittest
    from tags import parse
    class ParseTest(unittest.TestCase):
        def test_words(self): parse("a b")
    --- sample_site/__init__.py
    --- sample_site/manage.py
    import django
    --- sample_site/urls.py
    from django.urls import path
    def home(request): ...
    urlpatterns = [path("", home)]
"""


def test_a_reusable_django_app_is_tested_with_its_settings_and_serves_nothing(mapped):
    onboarding = mapped(REUSABLE_APP)
    assert typed(onboarding, "test") == ["python -m django test --settings=tests.settings"]
    assert not onboarding.services


@pytest.mark.parametrize(
    ("scripts", "test", "command"),
    [
        ('"test": "node --import=tsx --test test/*.ts"', "sum.test", "node --import=tsx --test"),
        ('"test": "tsx --test"', "sum.test", "npx tsx --test"),
        (
            '"test": "jest", "test:e2e": "jest --config e2e.json"',
            "sum.e2e-spec",
            "npx jest --config e2e.json",
        ),
    ],
)
def test_one_test_runs_with_the_options_that_its_script_needs(repo, scripts, test, command):
    root = repo(f"""
        --- package.json
        {{"name": "sums", "scripts": {{{scripts}}}}}
        --- sum.ts
        export function sum() {{}}
        --- test/{test}.ts
        import {{ sum }} from "../sum";
        test("adds", () => sum());
    """)
    tests = cartographer.index_repo(root).explain("sum").tests
    assert [each.command for each in tests] == [f"{command} test/{test}.ts"]
