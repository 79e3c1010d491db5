import pytest

import cartographer
from cartographer.errors import SettingsError
from tests.support import write_repo


@pytest.fixture
def entries(tmp_path):
    return lambda fixture: cartographer.map_repo(write_repo(tmp_path, fixture)).entrypoints


def places(entrypoints):
    return [f"{entry.file}::{entry.symbol}" for entry in entrypoints]


def test_a_declared_command_leads_and_a_wrapper_shows_its_target(entries):
    found = entries("""
        --- pyproject.toml
        [project]
        name = "tides"
        [project.scripts]
        tides3 = "tides.launch:launch"
        tides = "tides.launch:launch"
        --- tides/__init__.py
        --- tides/launch.py
        from tides.cli import main

        def launch():
            main()

        if __name__ == "__main__":
            launch()
        --- tides/cli.py
        def main():
            for hour in range(24):
                height = hour * 2
                if height > 3:
                    print(height)
                else:
                    print("low")
        --- tides/chart.py
        def demonstrate():
            print("~")

        if __name__ == "__main__":
            demonstrate()
        --- tests/test_cli.py
        if __name__ == "__main__":
            print("a test")
        --- setup.py
        if __name__ == "__main__":
            print("a build")
    """)
    assert places(found) == ["tides/launch.py::launch", "tides/cli.py::main"]
    assert found[0].evidence == "`pyproject.toml` declares it as the command `tides`."


def test_routes_stand_under_their_application(entries):
    [application] = entries("""
        --- server.py
        from fastapi import FastAPI
        import tides

        app = FastAPI()
        app.include_router(tides.router, prefix="/v1")
        --- tides.py
        from fastapi import APIRouter

        router = APIRouter()

        @router.get("/ping")
        def ping():
            return 1

        @router.get("/tides")
        def heights():
            return table()

        def table():
            return [1, 2]
    """)
    assert application.file == "server.py"
    assert [handler.name for handler in application.handlers] == ["GET /v1/tides", "GET /v1/ping"]
    assert application.evidence == "FastAPI serves 2 routes from here."


@pytest.mark.parametrize(("shown", "file"), [("predict", "tables"), ("draw", "charts")])
def test_a_library_is_entered_where_its_readme_shows(entries, shown, file):
    found = entries(f"""
        --- pyproject.toml
        [project]
        name = "tides"
        --- README.md
        You may predict or draw. Begin with `tides.{shown}("Brest")`.
        --- tides/__init__.py
        from tides.charts import draw
        from tides.tables import predict

        __all__ = ["draw", "predict"]
        --- tides/charts.py
        def draw(port):
            return port
        --- tides/tables.py
        def predict(port):
            return port
    """)
    assert places(found)[0] == f"tides/{file}.py::{shown}"


def test_without_any_declaration_what_nothing_uses_is_the_way_in(entries):
    found = entries("""
        --- report.py
        from tables import predict

        print(predict("Brest"))
        --- tables.py
        def predict(port):
            return port
    """)
    assert places(found) == ["report.py::<module>"]


NAMED_IN_SETTINGS = """
    --- cartographer.toml
    entrypoints = ["{}"]
    --- main.py
    if __name__ == "__main__":
        print(1)
    --- cloud.py
    def handle(event):
        return event
"""


def test_the_settings_add_an_entry_point(entries):
    found = entries(NAMED_IN_SETTINGS.format("cloud.py::handle"))
    assert places(found) == ["cloud.py::handle", "main.py::<module>"]


def test_the_settings_must_name_something_that_exists(entries):
    with pytest.raises(SettingsError, match="handel"):
        entries(NAMED_IN_SETTINGS.format("cloud.py::handel"))


def test_a_side_tool_is_left_out_beside_a_declared_program(entries):
    found = entries("""
        --- CMakeLists.txt
        project(tides)
        add_executable(tides src/shell.c src/tables.c)
        --- src/tables.h
        int predict(int hour);
        --- src/tables.c
        #include "tables.h"
        int predict(int hour) { return hour * 2; }
        --- src/shell.c
        #include "tables.h"
        int main(void) { return predict(1); }
        --- src/dump.c
        #include "tables.h"
        int main(void) { return predict(2); }
    """)
    assert [entry.file for entry in found if entry.kind == "program"] == ["src/shell.c"]


def test_commands_stand_under_the_main_that_starts_their_framework(entries):
    found = entries("""
        --- go.mod
        module example.com/tides
        --- main.go
        package main

        import "example.com/tides/commands"

        func main() { commands.Execute() }
        --- commands/root.go
        package commands

        import "github.com/spf13/cobra"

        func Execute() {
            root := &cobra.Command{Use: "tides"}
            root.AddCommand(&cobra.Command{Use: "predict", Run: predict})
            root.Execute()
        }

        func predict(command *cobra.Command, arguments []string) {}
    """)
    assert places(found) == ["main.go::main", "commands/root.go::Execute"]
    assert [handler.symbol for handler in found[0].handlers] == ["predict"]


def test_a_canned_reply_is_no_application(entries):
    found = entries("""
        --- replies.py
        async def unavailable(scope, receive, send):
            await send({"status": 503})
        --- gateway.py
        from replies import unavailable

        async def application(scope, receive, send):
            await send(answer(scope) or unavailable)

        def answer(scope):
            return scope
    """)
    assert places(found) == ["gateway.py::application"]


@pytest.mark.parametrize(
    ("readme", "first"),
    [("", "tides"), ("`tide now`", "tide"), ("`tide now`, `tides add`", "tides")],
)
def test_the_projects_namesake_leads_unless_the_readme_types_only_another(entries, readme, first):
    found = entries(f"""
        --- pyproject.toml
        [project]
        name = "tides"
        scripts = {{ tide = "query:main", tides = "setup_tool:main" }}
        --- README.md
        {readme}
        --- query.py
        def main():
            print("high")
        --- setup_tool.py
        def main():
            print("added")
    """)
    assert found[0].name == first


def test_a_default_export_goes_by_the_projects_name(entries):
    found = entries("""
        --- package.json
        {"name": "tides", "main": "tides.js"}
        --- README.md
        Call `tides()` to begin.
        --- tides.js
        module.exports = function createTable() { return {} }
    """)
    assert (found[0].name, found[0].symbol) == ("tides", "createTable")


@pytest.mark.parametrize(("readme", "first"), [("A library.", "Table"), ("Run knit.", "knit")])
def test_a_subprojects_command_leads_only_if_the_readme_speaks_of_it(entries, readme, first):
    found = entries(f"""
        --- README.md
        {readme}
        --- pyproject.toml
        [project]
        name = "tides"
        --- tides/__init__.py
        class Table:
            def height(self, hour):
                return hour % 6
        --- knit/pyproject.toml
        [project]
        name = "knit"
        scripts = {{ knit = "knit:main" }}
        --- knit/knit.py
        def main():
            print("done")
    """)
    assert found[0].name.endswith(first)


def test_main_takes_the_routes_of_the_function_that_builds_its_server(entries):
    found = entries("""
        --- go.mod
        module example.com/tides
        --- cmd/tides/main.go
        package main

        import "example.com/tides/server"

        func main() { server.Build().Run() }
        --- server/server.go
        package server

        import "github.com/gin-gonic/gin"

        func Build() *gin.Engine {
            router := gin.Default()
            router.GET("/tides", heights)
            return router
        }

        func heights(context *gin.Context) {}
    """)
    assert places(found)[0] == "cmd/tides/main.go::main"
    assert [handler.name for handler in found[0].handlers] == ["GET /tides"]


def test_a_script_that_the_readme_runs_needs_no_guard(entries):
    [script] = entries("""
        --- README.md
        Edit `model.py`, and then:

            $ DEVICE=cpu python3 ./train.py --steps 10
        --- train.py
        from model import fit

        fit(10)
        --- model.py
        def fit(steps):
            return steps
    """)
    assert (script.file, script.evidence) == (
        "train.py",
        "The README runs it as `python3 train.py`.",
    )


def test_a_next_application_starts_at_its_root_layout(entries):
    [application] = entries("""
        --- package.json
        {"private": true, "dependencies": {"next": "15"}}
        --- app/[locale]/layout.tsx
        export default function Root() {}
        --- app/[locale]/tides/layout.tsx
        export default function Frame() {}
        --- app/[locale]/tides/page.tsx
        export default function Tides() {}
    """)
    assert application.file == "app/[locale]/layout.tsx"
    assert [handler.symbol for handler in application.handlers] == ["Tides"]


def test_an_android_app_starts_at_its_launcher_activity(entries):
    found = entries("""
        --- settings.gradle.kts
        include(":app")
        --- app/build.gradle.kts
        plugins { id("com.android.application") }
        --- app/src/main/AndroidManifest.xml
        <manifest xmlns:android="http://schemas.android.com/apk/res/android"><application>
          <activity android:name=".Home"><intent-filter>
            <category android:name="android.intent.category.LAUNCHER" />
          </intent-filter></activity>
        </application></manifest>
        --- app/src/main/java/Home.kt
        class Home : ComponentActivity() { override fun onCreate(state: Bundle?) { } }
        --- app/src/main/java/Sync.kt
        import androidx.work.CoroutineWorker
        class Sync : CoroutineWorker() { override suspend fun doWork() { } }
    """)
    assert found[0].symbol == "Home.onCreate"
    assert found[0].evidence.endswith("declares `Home` as the launcher activity.")


@pytest.mark.parametrize(
    ("readme", "first"),
    [
        ("Call `predict(port)`, or else run `tides Brest`.", "predict"),
        ("Run `tides Brest`, or else call `predict(port)`.", "main"),
    ],
)
def test_a_command_is_optional_if_the_readme_begins_with_the_library(entries, readme, first):
    found = entries(f"""
        --- pyproject.toml
        [project]
        name = "tides"
        [project.scripts]
        tides = "tides.cli:main"
        --- README.md
        {readme}
        --- tides/__init__.py
        from tides.tables import predict
        --- tides/tables.py
        def predict(port):
            return port
        --- tides/cli.py
        from tides.tables import predict

        def main():
            print(predict(input()))
    """)
    assert found[0].symbol == first
    assert {"predict", "main"} <= {entry.symbol for entry in found}


def test_a_library_lists_the_main_names_that_its_readme_omits(entries):
    found = entries("""
        --- pyproject.toml
        [project]
        name = "tides"
        --- README.md
        Call `predict(port)`.
        --- tides/__init__.py
        from tides.api import predict
        from tides.station import Station
        from tides.units import metres
        --- tides/api.py
        from tides.station import Station

        def predict(port):
            return Station().height(port)
        --- tides/station.py
        class Station:
            def height(self, port):
                mean = len(port)
                swing = mean / 2
                return mean + swing
        --- tides/units.py
        def metres(feet): return feet * 0.3048
    """)
    assert [entry.symbol for entry in found] == ["predict", "Station"]


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_a_library_starts_in_the_version_that_its_root_exports(entries, version):
    found = entries(f"""
        --- package.json
        {{"name": "tides", "exports":
          {{".": "./index.js", "./v1": "./v1/index.js", "./v2": "./v2/index.js"}}}}
        --- index.js
        export * from "./{version}/index.js";
        --- v1/index.js
        export function predict(port) {{ return port; }}
        --- v2/index.js
        export function forecast(port) {{ return port; }}
    """)
    assert [entry.file for entry in found] == [f"{version}/index.js"]


def test_a_library_starts_in_its_source_and_not_in_a_compiled_copy(entries):
    found = entries("""
        --- package.json
        {"name": "tides", "main": "dist/tides.mjs"}
        --- dist/tides.mjs
        function predict(port) { return port; }
        export { predict };
        --- src/tables.ts
        export function predict(port: string) { return port; }
    """)
    assert places(found) == ["src/tables.ts::predict"]


def test_an_exported_object_is_entered_where_it_is_made(entries):
    found = entries("""
        --- package.json
        {"name": "tides", "main": "index.js"}
        --- index.js
        export { tides } from "./station.js";
        --- station.js
        function createStation() { return { predict: (port) => port }; }
        export const tides = createStation();
    """)
    assert (places(found), found[0].name) == (["station.js::createStation"], "tides")


def test_a_script_that_only_calls_the_command_is_not_listed_again(entries):
    found = entries("""
        --- pyproject.toml
        [project]
        name = "tides"
        scripts = { tides = "tides.cli:main" }
        --- tides/__init__.py
        --- tides/__main__.py
        from tides.cli import main

        main()
        --- tides/cli.py
        def main():
            print("high")
    """)
    assert places(found) == ["tides/cli.py::main"]
