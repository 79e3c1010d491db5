"""Compose files, Dockerfiles and Procfiles: their records, and the entry points that they mark."""

import pytest

import cartographer
from cartographer.manifests.deployments import read_deployments
from cartographer.records.deployment import EnvironmentVariable
from cartographer.sources import open_tree
from tests.support import write_repo


def deployments_in(folder, fixture):
    return read_deployments(open_tree(write_repo(folder, fixture)))


def started_in(folder, fixture):
    """Each entry point that a manifest declares, by name, with its file and symbol."""
    entries = cartographer.map_repo(write_repo(folder, fixture)).entrypoints
    declared = [e for e in entries if "declares it" in e.evidence or "names it" in e.evidence]
    return {entry.name: f"{entry.file}::{entry.symbol}" for entry in declared}


def test_a_compose_service_is_read_with_its_lines(tmp_path):
    fixture = """\
        --- deploy/compose.yaml
        x-shared: &shared
          environment:
            DEBUG: no
            TOKEN:
        services:
          api:
            <<: *shared
            build: { context: ../api, target: Serve }
            depends_on:
              db: { condition: service_healthy }
            env_file: ../.env
            ports: !reset []
          db:
            image: postgres:17
            profiles: [local]
            environment:
              - POSTGRES_DB=shop
        --- api/dockerfile
        FROM node:22 AS base
        ENTRYPOINT ["tini", "--", "node"]
        FROM base AS serve
        CMD ["server.js"]
        FROM base
        RUN <<END
        CMD is no instruction here
        END
    """
    api, db, image = deployments_in(tmp_path, fixture).found
    assert (api.name, api.line, api.folder, api.dockerfile) == ("api", 6, "api", "api/dockerfile")
    assert (api.command, api.depends_on) == (("node", "server.js"), ("db",))
    assert api.environment == (
        EnvironmentVariable("DEBUG", "no", 3),
        EnvironmentVariable("TOKEN", None, 4),
    )
    assert (db.image, db.folder, db.optional) == ("postgres:17", None, True)
    assert db.environment == (EnvironmentVariable("POSTGRES_DB", "shop", 17),)
    assert (image.name, image.image, image.command) == ("api", "node:22", ("node",))


@pytest.mark.parametrize("text", ["services: [", "[" * 100_000, "- a list"], ids=len)
def test_a_malformed_compose_file_is_reported(tmp_path, text):
    found, problems = deployments_in(tmp_path, f"--- compose.yml\n{text}")
    assert (found, [problem.path for problem in problems]) == ([], ["compose.yml"])


def test_what_examples_and_editors_set_up_is_not_deployed(tmp_path):
    names = ("examples/Dockerfile", ".devcontainer/Dockerfile", "Dockerfile.dockerignore")
    assert not deployments_in(tmp_path, "".join(f"--- {name}\nFROM a\n" for name in names)).found


def test_python_servers_and_workers_are_named_without_their_options(tmp_path):
    fixture = """
        --- Procfile
        release: python migrate.py
        web: python migrate.py && gunicorn -b localhost:80 shop.wsgi
        worker: celery --app=shop --broker redis://:hunter2@host worker
        --- Dockerfile
        ENTRYPOINT ["uvicorn", \\
            # A comment may interrupt an instruction.
            "--factory"]
        CMD ["shop.api:create"]
        --- deploy/bot.Dockerfile
        CMD python /srv/bot.py
        --- shop/__init__.py
        --- shop/wsgi.py
        def application(environ, respond): ...
        --- shop/celery.py
        --- shop/api.py
        def create(): ...
        --- bot.py
        --- migrate.py
    """
    assert started_in(tmp_path, fixture) == {
        "gunicorn shop.wsgi": "shop/wsgi.py::application",
        "celery -A shop": "shop/celery.py::<module>",
        "uvicorn shop.api:create": "shop/api.py::create",
        "python bot.py": "bot.py::<module>",
    }


@pytest.mark.parametrize(
    ("fixture", "name", "start"),
    [
        (
            "--- dockerfile\nCMD node -r ./trace.js relay.js\n--- relay.js\n--- trace.js\n",
            "node relay.js",
            "relay.js::<module>",
        ),
        (
            "--- docker/Dockerfile\nWORKDIR /app\nCOPY web/ .\nCMD npm run jobs\n"
            '--- web/package.json\n{"scripts": {"jobs": "node dist/jobs"}}\n--- web/src/jobs.ts\n',
            "node dist/jobs",
            "web/src/jobs.ts::<module>",
        ),
        (
            "--- Procfile\nclock: TZ=UTC bundle exec ruby clock.rb > log\n--- clock.rb\n",
            "ruby clock.rb",
            "clock.rb::<module>",
        ),
        (
            "--- Procfile\nweb: bundle exec puma -C puma.rb\n--- puma.rb\n--- config.ru\n",
            "config.ru",
            "config.ru::<module>",
        ),
        (
            "--- compose.yml\nservices:\n  mail:\n    image: php\n    volumes: [./jobs:/srv]\n"
            "    working_dir: /srv\n    command: php mail.php\n--- jobs/mail.php\n<?php\n",
            "php jobs/mail.php",
            "jobs/mail.php::<module>",
        ),
        (
            '--- Dockerfile\nENTRYPOINT ["/start.sh"]\nCMD ["/usr/bin/relay"]\n'
            '--- start.sh\nmigrate\nexec "$@"\n--- go.mod\nmodule a.test/b\n'
            "--- cmd/relay/main.go\npackage main\nfunc main() {}\n",
            "relay",
            "cmd/relay/main.go::main",
        ),
        (
            "--- Procfile\nweb: java -cp out shop.Relay\n--- shop/Relay.java\npackage shop;\n"
            "public class Relay { public static void main(String[] args) {} }\n",
            "java shop.Relay",
            "shop/Relay.java::Relay.main",
        ),
        (
            '--- Dockerfile\nENTRYPOINT ["dotnet", "Relay.dll"]\n--- a/Relay.csproj\n<Project/>\n'
            "--- a/Program.cs\nnamespace A;\nclass Program { static void Main() {} }\n",
            "Relay",
            "a/Program.cs::Program.Main",
        ),
    ],
)
def test_a_deployed_command_marks_an_entry_point_in_any_language(tmp_path, fixture, name, start):
    assert started_in(tmp_path, fixture) == {name: start}
