"""Each data format into plain tables and lists. A parser raises `ValueError` for malformed text.

A repository has few of these formats, so each library is imported on first use.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

if TYPE_CHECKING:
    from xml.etree import ElementTree

    from yaml import Event

Table = dict[str, object]
_Data = TypeVar("_Data")

_YAML_NULLS = ("", "~", "null", "Null", "NULL")


class Located(str):
    """A text that knows the line on which it was written."""

    line = 1


class Element(Struct):
    """An XML element that knows its line. Its text includes that of its descendants."""

    tag: str
    attributes: dict[str, str]
    line: int
    children: list["Element"] = []
    text: str = ""

    def __getitem__(self, name: str) -> str:
        return self.attributes.get(name, "")


def parse_json(text: str) -> object:
    """JSON, which may have comments and trailing commas, as tsconfig.json and Bun allow."""
    try:
        data = json.loads(text)
    except ValueError:
        # It is hundreds of times slower, so plain JSON never reaches it.
        import json5

        data = json5.loads(text)
    return _without_half_pairs(data, text)


def parse_ini(text: str) -> Table:
    from configparser import Error, RawConfigParser

    parser = RawConfigParser(strict=False, inline_comment_prefixes=("#",), delimiters=("=", ":"))
    # Keys can be the names of commands and packages, so their case matters.
    parser.optionxform = str  # type: ignore[assignment,method-assign]
    try:
        parser.read_string(text)
    except Error as error:
        raise ValueError(error) from None
    return {section: dict(parser[section]) for section in parser.sections()}


def parse_properties(text: str) -> Table:
    """Java's `.properties`."""
    import javaproperties

    return _without_half_pairs(dict(javaproperties.loads(text)), text)


def _without_half_pairs(data: _Data, text: str) -> _Data:
    """An escape may spell half of a surrogate pair, as a cut emoji does. UTF-8 cannot hold it."""
    if "\\ud" in text or "\\uD" in text:
        data = json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace"))
    return data


def parse_xml(text: str) -> Table:
    """The root's attributes and children by name. A leaf is its text, a repeated child a list."""
    from xml.etree import ElementTree

    try:
        return _xml_table(ElementTree.fromstring(text.lstrip()))
    except ElementTree.ParseError as error:
        raise ValueError(error) from None


def _xml_table(element: "ElementTree.Element") -> Table:
    children: dict[str, list[object]] = defaultdict(list)
    for child in element:
        is_leaf = len(child) == 0 and (child.text or not child.attrib)
        value = " ".join((child.text or "").split()) if is_leaf else _xml_table(child)
        children[child.tag.rpartition("}")[2]].append(value)
    listed = {tag: found[0] if len(found) == 1 else found for tag, found in children.items()}
    return {**element.attrib, **listed}


def parse_elements(text: str) -> Element:
    """The root of an XML document, for the formats in which order and lines matter."""
    from xml.parsers import expat

    parser, stack = expat.ParserCreate(), [Element("", {}, 1)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        stack.append(Element(tag.rpartition(":")[2], attributes, parser.CurrentLineNumber))
        stack[-2].children.append(stack[-1])

    def add_text(piece: str) -> None:
        stack[-1].text += piece

    parser.buffer_text = True
    parser.StartElementHandler, parser.CharacterDataHandler = start, add_text
    parser.EndElementHandler = lambda _: add_text(f" {stack.pop().text} ")
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise ValueError(error) from None
    return stack[0].children[0]


def parse_yaml(text: str) -> object:
    """The first document."""
    return next(parse_yaml_documents(text), {})


def parse_yaml_documents(text: str) -> Iterator[object]:
    """Every key and scalar is `Located` text, as written, or else None.

    They are built from libyaml's events because `yaml.load` drops the lines, refuses tags such as
    Compose's `!reset`, and overflows the C stack on deep nesting.
    """
    import yaml

    events = yaml.parse(text, yaml.CSafeLoader)
    try:
        for root in (event for event in events if isinstance(event, yaml.NodeEvent)):
            yield _yaml_value(root, events, {})
    except yaml.YAMLError as error:
        raise ValueError(error) from None


def _yaml_value(event: "Event", events: "Iterator[Event]", anchors: Table) -> object:
    import yaml

    value: object = None
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(event.anchor or "")
    if isinstance(event, yaml.CollectionStartEvent):
        items = []
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            items.append(_yaml_value(inner, events, anchors))
        value = items if isinstance(event, yaml.SequenceStartEvent) else _yaml_table(items)
    elif isinstance(event, yaml.ScalarEvent) and (event.style or event.value not in _YAML_NULLS):
        value = Located(event.value)
        value.line = event.start_mark.line + 1 if event.start_mark else 1
    if isinstance(event, yaml.NodeEvent) and event.anchor:
        anchors[event.anchor] = value
    return value


def _yaml_table(items: list[object]) -> Table:
    """Alternating keys and values as a table, with what the key `<<` merges into it."""
    pairs = zip(items[::2], items[1::2], strict=True)
    table = {key: value for key, value in pairs if isinstance(key, str)}
    merged = table.pop("<<", [])
    for base in merged if isinstance(merged, list) else [merged]:
        if isinstance(base, dict):
            table |= {key: value for key, value in base.items() if key not in table}
    return table


def line_naming(text: str, *names: str) -> int:
    """The first line with any of the names, for the formats whose parsers keep no lines."""
    forms = (form for name in names for form in (f'"{name}"', f">{name}<", f"\n{name}", name))
    offset = next((found for form in forms if (found := text.find(form)) >= 0), -1)
    return text.count("\n", 0, offset + 1) + 1
