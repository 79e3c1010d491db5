"""The single-file components of Vue, Svelte and Astro.

The markup is a function called `template`, which runs wherever the component's tag stands.
"""

from collections.abc import Mapping

from cartographer.languages.javascript.keys import DEFAULT
from cartographer.languages.javascript.markup import Script, Statement, read_markup
from cartographer.languages.javascript.modules import export
from cartographer.languages.javascript.scripts import finish, new_walker, walk_script
from cartographer.languages.javascript.state import ScriptWalker
from cartographer.languages.lowering.grammar import Grammar
from cartographer.languages.syntax import parse
from cartographer.records.expressions import Defined
from cartographer.records.facts import Definition, Facts, Function


def lower_component(grammars: Mapping[str, Grammar], suffix: str, text: str) -> Facts:
    markup = read_markup(suffix, text)
    scripts = [each for each in markup.scripts if "json" not in each.attributes.get("type", "")]
    code = _on_their_own_lines(scripts)
    walker = new_walker(grammars, _script_suffix(suffix, scripts), code)
    is_setup = any(_runs_for_each_tag(suffix, script) for script in scripts)
    first_row, last_row = (0, text.rstrip().count("\n")) if is_setup else markup.rows
    template = walker.scopes.add(Function(walker.top, {}, "template", first_row + 1, last_row + 1))

    walk_script(walker, code)
    if is_setup:
        _adopt_top_level(walker, template)
    with walker.scopes.inside(template):
        walk_statements(walker, markup.statements)
    export(walker, DEFAULT, Defined(template))
    return finish(walker)


def walk_statements(walker: ScriptWalker, statements: list[Statement]) -> None:
    """Each is parsed separately, so that a syntax error in one does not affect the others."""
    for row, code, is_handler in statements:
        root = parse(walker.grammar.name, code.encode(), row)
        with walker.reading(root) as nodes, walker.scopes.region("branch" if is_handler else None):
            walker.visit_all(nodes)


def _on_their_own_lines(scripts: list[Script]) -> str:
    code = ""
    for script in scripts:
        code += "\n" * (script.row - code.count("\n")) or ";" * bool(code)
        code += script.code
    return code


def _script_suffix(suffix: str, scripts: list[Script]) -> str:
    stated = {script.attributes.get("lang") for script in scripts}
    return ".tsx" if "tsx" in stated else ".ts" if "ts" in stated or suffix == ".astro" else ".js"


def _runs_for_each_tag(suffix: str, script: Script) -> bool:
    if suffix == ".vue":
        return "setup" in script.attributes
    return "module" not in script.attributes and script.attributes.get("context") != "module"


def _adopt_top_level(walker: ScriptWalker, template: int) -> None:
    """Move a script's top-level calls into the template. Named definitions stay in place."""
    for site in walker.facts.built.sites:
        if site.scope == walker.top:
            site.scope = template
    for scope in walker.scopes.all[template + 1 :]:
        is_named = isinstance(scope, Definition) and scope.name
        if scope.parent == walker.top and not is_named:
            scope.parent = template
