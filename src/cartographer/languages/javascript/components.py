"""The single-file components of Vue and Svelte: their scripts, and what their markup calls."""

import re
from typing import NamedTuple

from cartographer.languages.javascript.keys import DEFAULT
from cartographer.languages.javascript.modules import ModuleLowering
from cartographer.records.expressions import Attribute, Defined, Expression, Result
from cartographer.records.facts import Class, Definition, Function, Site

_BLOCK = re.compile(
    r"""<!--.*?(?:-->|\Z)|<(script|style)\b((?:[^<>"']|"[^"]*"|'[^']*')*)>(.*?)(?:</\1\s*>|\Z)""",
    re.DOTALL,
)
_LANGUAGE = re.compile(r"""\blang=["']?(tsx?)""")
_TAG = re.compile(r"<([A-Z][\w.]*|[a-z]+(?:-[a-z]+)+)")
# Each syntax's places for an expression. The first group is set for an event's handler.
_EXPRESSIONS = {
    ".vue": re.compile(r"""(?:\s(?:(@|v-on:)|:|v-)[\w.:-]*="|\{\{)((?:(?!\}\})[^"])*)"""),
    ".svelte": re.compile(r"(\son[\w:|]+=)?\{([^{}]*)"),
}
_CALLED = re.compile(r"(?<![\w.$])([\w$]+(?:\.[\w$]+)*)(\(|\s*$)")


class Component(NamedTuple):
    script: bytes  # The file with all but its scripts blanked, so that lines keep their numbers.
    suffix: str  # That of the scripts' language.
    uses: list[tuple[str, int]]  # What the markup calls or renders, and at which line.
    lines: tuple[int, int]  # The first and last of the code that runs for each tag.
    is_setup: bool  # Whether that includes the script's top level.


def split_component(suffix: str, text: str) -> Component:
    script, markup, position, language = "", "", 0, ".js"
    is_setup = False
    for block in _BLOCK.finditer(text):
        markup += text[position : block.start()] + _blank(block[0])
        position = block.end()
        if block[1] == "script" and "json" not in block[2]:
            script += "\n" * (text.count("\n", 0, block.start(3)) - script.count("\n")) + block[3]
            language = f".{stated[1]}" if (stated := _LANGUAGE.search(block[2])) else language
            is_setup |= "setup" in block[2] or (suffix == ".svelte" and "module" not in block[2])
    markup += text[position:]

    found = [(tag.start(), _component_name(tag[1])) for tag in _TAG.finditer(markup)]
    for expression in _EXPRESSIONS[suffix].finditer(markup):
        found += [
            (expression.start(2) + called.start(), called[1])
            for called in _CALLED.finditer(expression[2])
            if called[2] == "(" or (expression[1] and called[0] == expression[2])
        ]
    uses = [(name, markup.count("\n", 0, offset) + 1) for offset, name in sorted(found)]
    code = text if is_setup else markup
    first = code.count("\n", 0, len(code) - len(code.lstrip())) + 1 if code.strip() else 1
    last = max(first, code.rstrip().count("\n") + 1)
    return Component(script.encode(), language, uses, (first, last), is_setup)


class ComponentLowering(ModuleLowering):
    """The markup is a function called `template`, which runs where the component's tag stands."""

    def __init__(self, grammar: str, component: Component) -> None:
        super().__init__(grammar, component.script)
        self._component = component
        self._template = len(self.scopes)
        self.scopes.append(Function(self.top, {}, "template", *component.lines))

    def complete_exports(self) -> None:
        methods = self._share_methods()
        if self._component.is_setup:
            self._adopt_top_level()
        for name, line in self._component.uses:
            callee: Expression | None = None
            if name.partition(".")[0] in self.body.variables:
                callee = self.dotted(name)
            elif methods is not None:
                callee = Attribute(methods, name)
            if callee is not None:
                self.facts.sites.append(Site(callee, [], line, self._template))
        self.export(DEFAULT, Defined(self._template))
        super().complete_exports()

    def _adopt_top_level(self) -> None:
        """A setup script runs for each tag too. Its named definitions stay where they are."""
        for site in self.facts.sites:
            if site.scope == self.top:
                site.scope = self._template
        for scope in self.scopes[self._template + 1 :]:
            is_named = isinstance(scope, Definition) and scope.name
            if scope.parent == self.top and not is_named:
                scope.parent = self._template

    def _share_methods(self) -> Defined | None:
        """Vue puts a component's `methods` on the `this` of all its options."""
        exported = self.bind(DEFAULT, scope=0).values
        value = exported[0] if exported else None
        if isinstance(value, Result):
            value = next(iter(self.site(value).arguments), None)
        options = self.definition(value)
        if not isinstance(options, Class) or "methods" not in options.variables:
            return None
        methods = next(iter(options.variables["methods"].values), None)
        if not isinstance(methods, Defined):
            return None
        held = [self.definition(v) for each in options.variables.values() for v in each.values]
        for group in (options, *held):
            if isinstance(group, Class) and group is not self.definition(methods):
                group.bases = [methods]
        return methods


def _blank(block: str) -> str:
    return "\n" * block.count("\n")


def _component_name(tag: str) -> str:
    return tag.title().replace("-", "") if "-" in tag else tag
