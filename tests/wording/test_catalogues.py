"""Each catalogue translates exactly the messages that the code and the templates say."""

import ast
import re
import tomllib
from functools import cache
from pathlib import Path

import jinja2
import pytest

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "src/cartographer"
# Which of each method's positional arguments are messages.
MESSAGES_OF = {"say": slice(0, 1), "count": slice(1, 3)}


@pytest.fixture(params=sorted(PACKAGE.glob("wording/*.toml")), ids=lambda file: file.stem)
def catalogue(request):
    return tomllib.loads(request.param.read_text(encoding="utf-8"))


def test_every_message_has_a_translation(catalogue):
    missing = [f"{place}: {text!r}" for text, place in messages() if text not in catalogue]
    assert not missing, "Add these to the catalogue:\n" + "\n".join(missing)


def test_every_translation_is_used(catalogue):
    assert sorted(catalogue.keys() - {text for text, _ in messages()}) == []


def test_a_translation_keeps_its_placeholders_and_its_code(catalogue):
    def marks(text):
        return sorted(re.findall(r"`[^`]*`|\{[^{}]*\}|[`{}]", text))

    assert [text for text, other in catalogue.items() if marks(text) != marks(other)] == []


@cache
def messages():
    """Each message with its place. One that is not a literal is None, which nothing translates."""
    return [*python_messages(), *template_messages()]


def python_messages():
    for file in sorted(PACKAGE.rglob("*.py")):
        source = file.read_text(encoding="utf-8")
        if file.parent.name == "wording" or not re.search(r"say\(|count\(", source):
            continue
        for node in ast.walk(ast.parse(source)):
            for argument in message_arguments(node, source):
                text = argument.value if isinstance(argument, ast.Constant) else None
                yield text, f"{file.relative_to(ROOT)}:{node.lineno}"


def message_arguments(node, source):
    if not isinstance(node, ast.Call):
        return []
    name = getattr(node.func, "attr", getattr(node.func, "id", "")).lstrip("_")
    is_remark = isinstance(node.func, ast.Name) and "cli.streams import" in source
    # The `count` of a string or of bytes takes a place where ours takes a message.
    is_builtin = name == "count" and not any(map(is_text, node.args[1:3]))
    if name not in MESSAGES_OF or is_remark or is_builtin:
        return []
    return node.args[MESSAGES_OF[name]]


def is_text(node):
    return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)


def template_messages():
    for file in sorted(ROOT.glob("templates/*.html")):
        template = jinja2.Environment().parse(file.read_text(encoding="utf-8"))
        for call in template.find_all(jinja2.nodes.Call):
            name = getattr(call.node, "attr", getattr(call.node, "name", ""))
            for argument in call.args[MESSAGES_OF.get(name, slice(0))]:
                text = argument.value if isinstance(argument, jinja2.nodes.Const) else None
                yield text, f"{file.relative_to(ROOT)}:{call.lineno}"
