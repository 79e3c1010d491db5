"""Rewrites Pug's elements as HTML tags, each on its own line, with their code in `{{ }}`."""

import re

from cartographer.manifests.templates.embedding import after_brackets

_LINE = re.compile(r"^(?P<indent>[ \t]*)(?P<rest>\S.*)", re.MULTILINE)
_ELEMENT = re.compile(r"(?:[\w.#-]+: +)*(?P<tag>[\w-]*)(?P<shorthand>(?:[.#][\w-]+)*)(?=\()")
_INCLUSION = re.compile(r"(include|extends) +([\w./-]+)")
_TERM = r"""(?:"[^"\n]*"|'[^'\n]*'|`[^`\n]*`|[\w$.]+(?:\([^()\n]*\)|\[[^][\n]*\])?)"""
_ATTRIBUTE = re.compile(rf"(?<![\w:-])([\w:-]+) *!?= *({_TERM}(?: *\+ *{_TERM})*)")
_PLAIN_STRING = re.compile(r"""(["'])[^"'{}]*\1""")


def pug_as_html(text: str) -> str:
    pieces: list[str] = []
    position = 0
    comment_indent: int | None = None
    for line in _LINE.finditer(text):
        indent, start = len(line["indent"]), line.start("rest")
        if comment_indent is not None and indent > comment_indent:
            continue
        comment_indent = indent if line["rest"].startswith("//") else None
        pieces.append("\n" * text.count("\n", position, start))
        position = start
        if inclusion := _INCLUSION.match(line["rest"]):
            pieces.append(f'{{{{ {inclusion[1]} "{inclusion[2]}" }}}}')
        elif element := _ELEMENT.match(text, start):
            listed = text[element.end() : after_brackets(text, element.end())]
            attributes = " ".join(map(_attribute, _ATTRIBUTE.finditer(listed)))
            identifier = " id" if "#" in element["shorthand"] else ""
            pieces.append(f"<{element['tag'] or 'div'}{identifier} {attributes}>")
    return "".join(pieces)


def _attribute(found: re.Match[str]) -> str:
    name, code = found.groups()
    return f"{name}={code}" if _PLAIN_STRING.fullmatch(code) else f'{name}="{{{{ {code} }}}}"'
