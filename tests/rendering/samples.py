"""Maps written out by hand, so that the renderers are tested without parsing anything."""

import random

import msgspec
from msgspec.structs import replace

from cartographer.records.graph import Resolution
from cartographer.records.layout import Command
from cartographer.records.map import (
    FORMAT,
    Area,
    Churn,
    CoreFile,
    Coverage,
    DataPath,
    Dependency,
    EntryPoint,
    Excerpt,
    FirstChange,
    Handler,
    History,
    KeySymbol,
    LanguageShare,
    Listing,
    MapData,
    Member,
    Move,
    Passage,
    PastChange,
    Place,
    Project,
    Skipped,
    Step,
)

CLI, FORECAST, STATIONS, REPORT, UNITS = (
    f"tides/{name}.py" for name in ("cli", "forecast", "stations", "report", "units")
)

_MAIN = '''def main(argv=None):
    """Print the tides for a port."""
    options = parse(argv)
    table = forecast(options.port, options.days)  # One row for each turn of the tide.
    print(render(table, width=80))'''
_FORECAST = """def forecast(port, days):
    station = Station.load(port)
    return [height(station, hour) for hour in range(24 * days)]"""
_IN_MAIN = Excerpt(CLI, 10, "python", _MAIN)
_IN_FORECAST = Excerpt(FORECAST, 4, "python", _FORECAST)
_STATION = KeySymbol(STATIONS, "Station", 6, "class", "A port and its harmonic constants.")
_HEIGHT = KeySymbol(FORECAST, "height", 9, "function", "The water's `height` at one hour.")

_PATH = DataPath(
    "What `tides` does",
    (
        Step(CLI, "main", 10, None, data="`argv`", summary="Print the tides.", excerpt=_IN_MAIN),
        Step(FORECAST, "forecast", 4, Place(CLI, 13), 0, "name", "`port`, `days`", "", _IN_MAIN),
        Step(STATIONS, "Station.load", 12, Place(FORECAST, 5), 1, excerpt=_IN_FORECAST),
        Step(FORECAST, "height", 9, Place(FORECAST, 6), 1, "callback", excerpt=_IN_FORECAST),
        Step(REPORT, "render", 3, Place(CLI, 14), 0, "name", "`table`", "Lay it out.", _IN_MAIN),
    ),
    "`render` reaches the file system through `out.write`.",
    Excerpt(REPORT, 3, "python", "def render(table, width):\n    out.write(table)"),
    4,
)
_OTHER_PATH = DataPath(
    "Updating the stations",
    (Step(CLI, "update", 20, None), Step(STATIONS, "download", 30, Place(CLI, 21), 0, "name")),
)

TIDES = MapData(
    format=FORMAT,
    language="en",
    project=Project(
        "tides",
        "Tide tables for any port, in your terminal.",
        files=5,
        lines=412,
        test_files=2,
        languages=(LanguageShare("Python", 5, 412), LanguageShare("Fortran", 1, 9, False)),
        commands=(
            Command("install", "pip install -e .", "pyproject.toml"),
            Command("test", "pytest", "pyproject.toml"),
        ),
        packages=(
            Member("tides", "tides", "The command."),
            Member("gauge", "gauge", "", ("tides",)),
        ),
    ),
    entrypoints=(
        EntryPoint(
            CLI,
            "main",
            10,
            "program",
            "`pyproject.toml` installs it as a command.",
            "tides",
            "Print the tides for a port.",
            (Handler("update", CLI, "update", 20),),
            handler_count=3,
        ),
        EntryPoint(CLI, "<module>", 1, "program", "It has a main guard."),
    ),
    core_files=(
        CoreFile(FORECAST, ("Every run passes through it.",), 180, "Predicts heights.", (_HEIGHT,)),
        CoreFile(STATIONS, ("It defines `Station`.", "Two files use it."), 96, "", (_STATION,)),
    ),
    paths=(_PATH, _OTHER_PATH),
    first_changes=(
        FirstChange(
            "Add a unit beside `Metres`",
            UNITS,
            8,
            why="There are three units, and each is one small class.",
            moves=(Move("Copy `Metres`.", Place(UNITS, 8)), Move("Add it to `UNITS`.")),
            impact="One file uses it.",
            test_file="tests/test_units.py",
            test_command="pytest tests/test_units.py",
            excerpt=Excerpt(UNITS, 8, "python", 'class Metres(Unit):\n    symbol = "m"'),
        ),
    ),
    areas=(
        Area(
            "cli", "The command.", 0, (), 1, 40, (Dependency("model", 2), Dependency("output", 1))
        ),
        Area("model", "Stations and forecasts.", 1, (), 2, 276, (Dependency("units", 1),)),
        Area("output", "Tables.", 1, (), 1, 60, (Dependency("units", 1),)),
        Area("units", "Feet and metres.", 2, (), 1, 36),
    ),
    key_types=(_STATION,),
    files=(
        Listing(FORECAST, "model", 180, "Predicts heights.", (_HEIGHT,), (1, 4)),
        Listing(STATIONS, "model", 96, "", (_STATION,)),
        Listing(CLI, "cli", 40, "The command.", (), (0, 1, 3)),
        Listing(REPORT, "output", 60, "", (), (4,)),
        Listing(UNITS, "units", 36),
    ),
    coverage=Coverage(
        Resolution(7, 3, 0),
        Resolution(40, 159, 1),
        {"source": 5, "test": 2},
        (Skipped("Too large", 1, ("data/ports.py",)),),
    ),
    history=History(
        40,
        "From the last 40 commits.",
        (Churn((FORECAST,), 12),),
        (Churn((FORECAST, STATIONS), 5),),
        PastChange("1a2b3c4", "Add fathoms", (UNITS,)),
    ),
    narration=tuple(
        Passage(about, f"A model's note on {about}.", (Place(CLI, 13),), "small-model")
        for about in ("overview", f"file:{FORECAST}", "step:0:1", "change:0")
    ),
)

EMPTY = MapData(FORMAT, "en", Project("", "", 1, 1, 0, ()), (), (), (), ())

MARKUP = (
    '</script><img src=x onerror=ran=1> <!-- --> "] --> X[(y)] ``` | *a* __b__ $x$ ~~s~~ &amp; '
    "[run](command:x) ![i](http://x.test/i) www.x.test {{HOME}} %% `<b>`\n>> ls\n# end"
)


def with_markup(data=TIDES):
    """A map with markup after each name, path and sentence."""
    fixed = {"language", "kind", "rule", "purpose", "via"}

    def spoil(value, key=""):
        if key == "about":
            return value + MARKUP if value.startswith("file:") else value
        if key == "needs" and all(isinstance(kind, str) for kind in value):
            return value
        if isinstance(value, dict):
            return {key: spoil(item, key) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [spoil(item) for item in value]
        return value + MARKUP if isinstance(value, str) and key not in fixed else value

    return msgspec.convert(spoil(msgspec.to_builtins(data)), MapData)


def tangled(seed, count=16, layers=5):
    """A map whose areas use one another at random, in cycles, with a path that wanders."""
    dice = random.Random(seed)
    names = [f"area {index}" for index in range(count)]
    areas = [
        Area(
            name,
            "",
            dice.randrange(1, layers + 1) if index else 0,
            (),
            10,
            dice.randrange(9000),
            tuple(Dependency(used, dice.randint(1, 40)) for used in names if dice.random() < 0.4),
        )
        for index, name in enumerate(names)
    ]
    files = [Listing(f"{name}/core.py", name, 100) for name in names]
    steps = [Step(files[0].file, "main", 1, None)]
    steps += [Step(dice.choice(files).file, "f", 1, None, caller) for caller in (0, 1, 1, 3, 0, 5)]
    return replace(
        EMPTY, areas=tuple(areas), files=tuple(files), paths=(DataPath("", tuple(steps)),)
    )
