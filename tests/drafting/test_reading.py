"""What the model can read, and what it starts editing with."""

import cartographer
from tests.drafting.scripts import DONE, HARMLESS, IMPORTS, PLAN, TASK, drafted, results
from tests.model_server import ModelServer, calls, text_of
from tests.running import TIDES


def test_editing_starts_with_what_planning_read(repo):
    padding = "".join(f"LEVEL_{number} = {number}\n" for number in range(400))
    root = repo(TIDES.replace("def row(", f"{padding}def row("))
    reading = calls("read", path="tides/report.py", start=300, end=310)
    with ModelServer(reading, PLAN, HARMLESS, DONE) as server:
        cartographer.index_repo(root).draft(TASK, model=server.model(), confirm=bool, test=IMPORTS)
    opening = text_of(server.requests[2])
    assert "|LEVEL_295 = 295" in opening and "LEVEL_20 " not in opening


def test_a_search_follows_the_edits_and_skips_credentials(repo):
    root = repo(TIDES + "--- secrets.yaml\nnote: Tables as lines\n")
    script = [HARMLESS, calls("search", text="as lines"), calls("read", path="secrets.yaml")]
    _, server = drafted(root, *script)
    _, found, refused = results(server)
    assert found == 'tides/report.py:\n1|"""Tables as lines."""'
    assert "may hold credentials" in refused
