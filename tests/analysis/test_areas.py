import cartographer
from tests.support import write_repo


def areas_of(tmp_path, fixture):
    return {area.name: area for area in cartographer.map_repo(write_repo(tmp_path, fixture)).areas}


def test_a_callback_draws_no_arrow_back_to_its_owner(tmp_path):
    areas = areas_of(
        tmp_path,
        """
        --- cli/main.py
        from engine.run import run

        def report(line):
            print(line)

        if __name__ == "__main__":
            run(report)
        --- engine/run.py
        def run(progress):
            progress("done")
        """,
    )
    assert [use.area for use in areas["cli"].uses] == ["engine"]
    assert areas["engine"].uses == ()


def test_each_area_knows_its_service_and_a_request_is_an_arrow(tmp_path):
    areas = areas_of(
        tmp_path,
        """
        --- compose.yaml
        services:
          backend: {build: api, command: uvicorn app:app}
          site: {build: web, command: node main.js}
        --- api/app.py
        from fastapi import FastAPI

        app = FastAPI()

        @app.get("/api/tides")
        def tides():
            return []
        --- web/main.js
        fetch("http://backend/api/tides")
        """,
    )
    assert {name: area.service for name, area in areas.items()} == {"api": "backend", "web": "site"}
    assert [use.area for use in areas["web"].uses] == ["api"]


def test_an_area_without_documentation_says_what_it_serves(tmp_path):
    areas = areas_of(
        tmp_path,
        """
        --- web/app.py
        from flask import Flask
        from tides.table import heights

        app = Flask(__name__)

        @app.get("/tides")
        def tides():
            return heights()

        @app.get("/ports")
        def ports():
            return []

        @app.get("/moons")
        def moons():
            return []
        --- tides/__init__.py
        '''Predicts the height of the water.'''
        --- tides/table.py
        def heights():
            return []
        """,
    )
    assert areas["web"].summary == "Serves 3 routes. Main definitions: `tides`."
    assert areas["tides"].summary == "Predicts the height of the water."
