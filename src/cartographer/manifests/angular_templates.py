"""What the template of an Angular component uses: members, elements, attributes and pipes."""

import re
from html.parser import HTMLParser

# In text, code stands in an interpolation or at the head of a block such as `@if (ready) {`.
_CODE_IN_TEXT = re.compile(r"\{\{(.*?)\}\}|@(?:else )?\w+ *(\([^{}]*\))\s*\{|@let ([^;]*);", re.S)
_STRING = re.compile(r"""'[^']*'|"[^"]*\"""")
_PIPE = re.compile(r"(?<!\|)\|\s*([A-Za-z]\w*)")
_MEMBER_PATH = re.compile(r"(?<![\w$.])(?:this\.)?([A-Za-z_$][\w$]*(?:[?!]?\.[A-Za-z_$][\w$]*)*)")


class AngularTemplate(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        # Each list of names, such as `cart.total`, and whether it runs only on an event.
        self.members: dict[tuple[str, ...], bool] = {}
        # As a component's or directive's selector spells them, in lower case: `a-b`, `[c]`.
        self.selectors: dict[str, None] = {}
        self.pipes: dict[str, None] = {}
        self._texts: list[str] = []
        # HTMLParser raises an error for an unknown `<![...]>`, which browsers pass over.
        self.feed(text.replace("<![", "<!"))
        self.close()
        self._read_text("".join(self._texts))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.selectors[tag] = None
        for name, value in attrs:
            self.selectors[f"[{name.strip('*[]()')}]"] = None
            if name.startswith(("(", "[", "*")):
                self._read_code(value or "", is_handler=name.startswith("("))
            elif value:
                self._read_text(value)

    def handle_data(self, data: str) -> None:
        # A comparison such as `a < b` cuts a text into pieces.
        self._texts.append(data)

    def _read_text(self, text: str) -> None:
        for found in _CODE_IN_TEXT.findall(text):
            self._read_code("".join(found), is_handler=False)

    def _read_code(self, code: str, *, is_handler: bool) -> None:
        code = _STRING.sub("", code)
        if "|" in code:
            self.pipes |= dict.fromkeys(_PIPE.findall(code))
            code = _PIPE.sub("", code)
        for path in _MEMBER_PATH.findall(code):
            names = tuple(name.rstrip("?!") for name in path.split("."))
            self.members[names] = self.members.get(names, True) and is_handler
