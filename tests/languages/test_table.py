import subprocess
import sys

from cartographer import languages

SURVEY_ALL = """
import sys
from pathlib import Path
from cartographer import languages, sources

for name in languages.TABLE:
    languages.load(name).survey(sources.open_tree(Path(sys.argv[1])), [])
print(*sys.modules)
"""


def test_reading_manifests_loads_no_walker(tmp_path):
    command = [sys.executable, "-c", SURVEY_ALL, tmp_path]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "cartographer.languages.ruby.layout" in loaded
    assert "cartographer.languages.lowering.walker" not in loaded


def test_an_outline_keeps_each_import_on_its_line():
    source = "import a\ndef test():\n    from b import (\n  c)\n    import d\n    run()\n"
    outline = languages.load("python").outline(source)
    assert outline == "import a\n\nfrom b import (\n  c)\nimport d\n"
