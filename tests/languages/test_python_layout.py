"""Python's layout: where imports lead, and what manifests declare."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cartographer.languages.python.layout import survey
from cartographer.records.files import Problem
from tests.support import files_of


class MemoryTree:
    def __init__(self, files):
        self.files = files
        self.paths = sorted(files)

    def read(self, path):
        return self.files.get(path, "")


def layout_of(empty_files, fixture=""):
    tree = MemoryTree(dict.fromkeys(empty_files.split(), "") | files_of(fixture))
    return survey(tree, [path for path in tree.paths if path.endswith(".py") or "bin/" in path])


def package_of(empty_files, fixture=""):
    (package,) = layout_of(empty_files, fixture).packages
    return package


def launchers(package):
    return [(item.kind, item.name, item.module, item.attribute) for item in package.launchers]


def test_relative_imports_count_their_dots():
    layout = layout_of("a/__init__.py a/x.py a/b/__init__.py a/b/x.py a/b/y.py a/data/z.py")
    assert layout.locate("a/b/y.py", ".x") == "a/b/x.py"
    assert layout.locate("a/b/__init__.py", "..x") == "a/x.py"
    assert layout.locate("a/b/y.py", "..") == "a/__init__.py"
    assert layout.child(layout.locate("a/data/z.py", "."), "z") == "a/data/z.py"
    assert layout.locate("a/x.py", "....x") is None
    assert layout.expects_locally("a/x.py", ".gone")
    assert layout.expects_locally("a/x.py", "a.gone")
    assert not layout.expects_locally("a/x.py", "elsewhere")


def test_a_package_hides_a_module_which_hides_a_namespace():
    layout = layout_of("run.py a.py a/__init__.py b.py b/c.py")
    assert layout.locate("run.py", "a") == "a/__init__.py"
    assert layout.locate("run.py", "b") == "b.py"
    assert layout.child("b.py", "c") is None


@pytest.mark.parametrize(
    ("manifest", "text"),
    [
        ("pyproject.toml", '[tool.setuptools.packages.find]\nwhere = ["code"]'),
        ("pyproject.toml", '[tool.setuptools]\npackage-dir = {"" = "code"}'),
        ("pyproject.toml", '[tool.poetry]\npackages = [{include = "one", from = "code"}]'),
        ("pyproject.toml", '[tool.hatch.build.targets.wheel]\npackages = ["code/one"]'),
        ("pyproject.toml", '[tool.pdm.build]\npackage-dir = "code"'),
        ("pyproject.toml", '[tool.uv.build-backend]\nmodule-root = "code"'),
        ("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["./code/"]'),
        ("pytest.ini", "[pytest]\npythonpath = . code"),
        ("setup.cfg", "[options]\npackage_dir =\n  # Not src.\n  = code"),
        ("setup.py", "import setuptools as s\ns.setup(packages=s.find_packages('code'))"),
        ("setup.py", "from setuptools import setup\nsetup(package_dir={'one': 'code/one'})"),
    ],
)
def test_declared_roots(manifest, text):
    files = "code/one/__init__.py old/one/__init__.py tests/test_one.py"
    layout = layout_of(files, f"--- {manifest}\n{text}\n")
    assert layout.locate("tests/test_one.py", "one") == "code/one/__init__.py"


def test_roots_that_nothing_declares():
    layout = layout_of(
        "backend/api/routes/tides.py backend/domain/__init__.py tests/test_tides.py "
        "tools/load.py tools/shared.py apps/__init__.py apps/users/__init__.py"
    )
    assert layout.locate("backend/api/routes/tides.py", "api.routes") == "backend/api/routes/"
    assert layout.locate("tests/test_tides.py", "domain") == "backend/domain/__init__.py"
    assert layout.locate("tests/test_tides.py", "users") == "apps/users/__init__.py"
    assert layout.locate("tools/load.py", "shared") == "tools/shared.py"
    assert layout.locate("tests/test_tides.py", "shared") is None


def test_projects_prefer_their_own_modules_and_share_namespaces():
    layout = layout_of(
        "a/app/__init__.py a/requirements.txt b/app/__init__.py b/app/only.py b/requirements.txt "
        "c/src/acme/pay/__init__.py d/src/acme/ship/__init__.py",
        """
        --- c/pyproject.toml
        project.name = "acme-pay"
        --- d/pyproject.toml
        project.name = "acme-ship"
        """,
    )
    assert layout.locate("b/app/only.py", "app") == "b/app/__init__.py"
    assert layout.locate("a/app/__init__.py", "app.only") is None
    pay = "c/src/acme/pay/__init__.py"
    assert layout.child(layout.locate(pay, "acme"), "ship") == "d/src/acme/ship/__init__.py"
    assert layout.locate(pay, "pay") is None
    assert layout.packages[-1].public_modules == ("d/src/acme/ship/__init__.py",)


@pytest.mark.parametrize(
    ("importer", "module"),
    [
        ("run.py", "queue"),
        ("run.py", "alembic"),
        ("run.py", "listed"),
        ("run.py", "wrapped"),
        ("run.py", "unlisted"),
        ("proj/celery.py", "celery"),
        ("proj/views.py", "unlisted"),
        ("proj/extras/one.py", "two"),
        ("utils/load.py", "yaml"),
    ],
)
def test_outside_modules_never_bind_to_namesakes(importer, module):
    layout = layout_of(
        "run.py queue.py alembic/env.py listed/x.py utils/load.py utils/yaml.py proj/__init__.py "
        "proj/celery.py proj/views.py proj/unlisted.py proj/extras/one.py proj/extras/two.py "
        "tests/fixtures/unlisted/__init__.py",
        """
        --- requirements.txt
        Listed>=2  # Pinned.
        --- wrapped.py
        from wrapped import Client
        """,
    )
    assert layout.locate(importer, module) is None
    assert not layout.expects_locally(importer, module)


def test_a_popular_library_finds_itself():
    layout = layout_of("bottle.py test/test_app.py", '--- pyproject.toml\nproject.name = "bottle"')
    assert layout.locate("test/test_app.py", "bottle") == "bottle.py"


def test_scripts_find_their_siblings_beside_a_stray_init():
    layout = layout_of(
        "app/__init__.py app/routers/users.py",
        '''
        --- app/main.py
        import database
        --- app/database.py
        """Use it so:
        from database import connect
        """
        ''',
    )
    assert layout.locate("app/routers/users.py", "database") == "app/database.py"


def test_a_root_that_is_a_package_learns_its_name_from_its_imports():
    layout = layout_of(
        "__init__.py",
        """
        --- views.py
        from other.views import View
        from shop.models import Order
        --- models.py
        class Order: ...
        """,
    )
    assert layout.locate("views.py", "shop.models") == "models.py"
    assert layout.locate("views.py", "other.views") is None


@pytest.mark.parametrize(
    "fixture",
    [
        """
        --- pyproject.toml
        [project]
        name = "sifter"
        description = "Sifts."
        gui-scripts.Sift = "sifter.front:App.run [colour]"
        """,
        """
        --- pyproject.toml
        [tool.poetry]
        name = "sifter"
        description = "Sifts."
        scripts.Sift = { reference = "sifter.front:App.run", type = "console" }
        """,
        """
        --- setup.cfg
        [metadata]
        name = sifter  # On the index.
        description = Sifts.
        [options.entry_points]
        console_scripts =
            # The only one.
            Sift = sifter.front:App.run
        """,
        """
        --- setup.py
        'Sifts.'
        from setuptools import setup
        NAME = "sifter"
        args = dict(name=NAME, entry_points={"console_scripts": []}, version=read("\\d"))
        args["entry_points"]["console_scripts"].append(f"Sift = {NAME}.front:" + "App.run")
        args.update({"description": __doc__})
        def main():
            setup(**args)
        """,
        """
        --- setup.py
        import setuptools
        setuptools.setup(name=about["title"], description="Sifts.", entry_points='''
            [console_scripts]
            Sift=sifter.front:App.run
        ''')
        """,
    ],
)
def test_every_manifest_describes_the_same_package(fixture):
    files = "sifter/__init__.py sifter/__main__.py sifter/front.py tests/__init__.py"
    package = package_of(files, fixture)
    assert (package.name, package.description) == ("sifter", "Sifts.")
    assert package.public_modules == ("sifter/__init__.py",)
    assert launchers(package) == [
        ("program", "Sift", "sifter/front.py", "App.run"),
        ("program", "python -m sifter", "sifter/__main__.py", ""),
    ]


def test_script_files_are_launchers():
    package = package_of("bin/sift", "--- setup.py\nimport setuptools\nsetup(scripts=['bin/sift'])")
    assert launchers(package) == [("program", "sift", "bin/sift", "")]


@pytest.mark.parametrize(
    ("files", "fixture", "commands", "test_one"),
    [
        ("a.py requirements.txt", "", ["pip install -r requirements.txt"], ""),
        (
            "test_a.py uv.lock",
            '--- pyproject.toml\nproject.name = "a"\ndependency-groups.test = ["pytest"]',
            ["uv sync --group test", "uv run pytest"],
            "uv run pytest {path}",
        ),
        (
            "a.py pytest.ini",
            '--- pyproject.toml\n[project]\nname = "a"\noptional-dependencies.dev = ["pytest"]',
            ["pip install -e '.[dev]'", "pytest"],
            "pytest {path}",
        ),
        (
            "shop/tests.py requirements/base.txt requirements/dev.txt",
            "--- manage.py\nimport django",
            [
                "pip install -r requirements/base.txt -r requirements/dev.txt",
                "python manage.py test",
                "python manage.py runserver",
            ],
            "python manage.py test {dotted}",
        ),
        (
            "",
            "--- my tests/test_a.py\nimport unittest",
            ["python -m unittest discover -s 'my tests'"],
            "python -m unittest {path}",
        ),
        (
            "a.py",
            "--- Makefile\ninstall := no\n.PHONY: build\nlint test: a\n"
            "--- justfile\nbuild test=x:\n--- tox.ini\n[testenv]\n--- noxfile.py\ndef tests(s): 0",
            ["make test", "just build", "tox", "nox -s tests"],
            "",
        ),
    ],
)
def test_commands_need_evidence(files, fixture, commands, test_one):
    package = package_of(files, fixture)
    assert [command.command for command in package.commands] == commands
    assert package.test_one == test_one


def test_only_real_projects_are_packages():
    layout = layout_of(
        "tests/data/x/x.py", "--- tools/setup.py\nsetup(name='a')\n--- tests/data/x/setup.cfg\n["
    )
    assert (layout.packages, layout.problems) == ([], [])


@pytest.mark.parametrize("name", ["pyproject.toml", "setup.cfg", "setup.py"])
def test_a_malformed_manifest_is_reported(name):
    layout = layout_of("src/a/__init__.py run.py", f"--- {name}\nsetuptools = [(\n")
    assert layout.problems == [Problem(name, "malformed manifest")]
    assert layout.locate("run.py", "a") == "src/a/__init__.py"


KEYS = "name description packages package_dir py_modules scripts entry_points extras_require"
WORDS = st.sampled_from([*KEYS.split(), "console_scripts", "find", "where", "", "..", "/", "a=."])
VALUES = st.recursive(
    WORDS | st.integers(0, 1) | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.dictionaries(WORDS, VALUES))
def test_values_of_the_wrong_type_are_ignored(arguments):
    layout = layout_of("a/__init__.py", f"--- setup.py\nimport setuptools\nsetup(**{arguments!r})")
    assert [package.manifest for package in layout.packages] == ["setup.py"]
