"""The walk of a whole script, and the work that has to wait for its end."""

from collections.abc import Mapping

from cartographer.languages.javascript import jsdoc
from cartographer.languages.javascript.comments import file_comment
from cartographer.languages.javascript.functions import bind_this
from cartographer.languages.javascript.modules import complete_exports
from cartographer.languages.javascript.objects import complete_mixins
from cartographer.languages.javascript.repairs import parse_repaired
from cartographer.languages.javascript.state import ScriptWalker
from cartographer.languages.javascript.wrappers import confirm_wrappers
from cartographer.languages.lowering.grammar import Grammar
from cartographer.records.expressions import Name
from cartographer.records.facts import Facts, ImportFact

_GLOBAL = "<global>"
_GRAMMAR_NAMES = {".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "tsx"}


def lower_script(grammars: Mapping[str, Grammar], suffix: str, text: str) -> Facts:
    walker = new_walker(grammars, suffix, text)
    walk_script(walker, text)
    facts = finish(walker)
    is_module = facts.imports or walker.scopes.module.variables or text.startswith("#!")
    if suffix == ".js" and not is_module:
        _share_globals(walker)
    return facts


def _share_globals(walker: ScriptWalker) -> None:
    """What a classic script declares at its top level is seen by a page's other scripts."""
    walker.scopes.module.shared = _GLOBAL
    for name in walker.scopes.all[walker.top].variables:
        walker.scopes.bind(name, Name(name, walker.top), scope=0)


def new_walker(grammars: Mapping[str, Grammar], suffix: str, text: str) -> ScriptWalker:
    # Flow's annotations are close enough to TypeScript's for its grammar to read them.
    name = _GRAMMAR_NAMES.get(suffix) or ("tsx" if "@flow" in text else "javascript")
    return ScriptWalker(grammars[name], text.encode())


def walk_script(walker: ScriptWalker, text: str) -> None:
    source = text.encode()
    root = parse_repaired(walker.grammar.name, source)
    walker.scopes.module.doc = file_comment(root)
    if text.startswith("#!"):
        walker.facts.mark("program", 0, 1, "shebang")
    for name, module, member in jsdoc.type_imports(source):
        walker.scopes.bind(
            name, walker.facts.add_import(ImportFact(module, member, 1, implied=True))
        )
    walker.run(root)


def finish(walker: ScriptWalker) -> Facts:
    for name, value in walker.assignments:
        if variable := walker.variable_of(name):
            variable.values.append(value)
    for name, holder in walker.methods_by_name:
        bind_this(walker, name, holder)
    complete_mixins(walker)
    complete_exports(walker)
    confirm_wrappers(walker)
    return walker.facts.built
