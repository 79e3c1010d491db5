"""A whole C or C++ file: its includes, its macros, its code, and what it exports."""

from collections import Counter

from tree_sitter import Node

from cartographer.languages.c.comments import doc_above, file_doc
from cartographer.languages.c.macros import Macro, as_functions
from cartographer.languages.c.recovery import has_lost_functions, parse_in_pieces
from cartographer.languages.c.walker import CWalker
from cartographer.languages.lowering.walker import walk
from cartographer.languages.syntax import line, parse
from cartographer.records.expressions import Defined, Expression, Name
from cartographer.records.facts import Facts, Function, ImportFact, Parameter


def lower_file(walker: CWalker) -> Facts:
    source = walker.source
    for include in source.includes:
        is_conditional = include.line in source.conditional
        fact = ImportFact(include.spelling, "", include.line, conditional=is_conditional)
        walker.facts.add_import(fact)
    macro_names = _bind_macros(walker)
    facts = walker.run(parse(walker.grammar.name, source.code[1:].encode()))
    # An unknown macro can trip the grammar anywhere, but it leaves the braces matched.
    facts.has_errors = facts.has_errors and source.code.count("{") != source.code.count("}")
    walker.scopes.module.doc = file_doc(source)
    if walker.is_header:
        _export(walker, macro_names)
    return facts


def translation_unit(walker: CWalker, node: Node) -> None:
    """Where an error merged one function with the next, each is parsed on its own."""
    if not has_lost_functions(node):
        walk(walker, node)
        return
    for root in parse_in_pieces(walker.grammar.name, walker.source.code[1:]):
        with walker.reading(root):
            walk(walker, root)


def _export(walker: CWalker, macro_names: set[str]) -> None:
    """Let a header stand for the definitions of what it declares, wherever they are."""
    module = walker.scopes.module
    module.exported = list(walker.offered)
    # A macro or static namesake of a prototype is the stub for a feature that is off.
    stubs = walker.prototypes & (walker.statics | macro_names)
    for name, value in walker.offered.items():
        if name in stubs or name not in module.variables:
            walker.scopes.bind(name, value, scope=0).private = True


def _bind_macros(walker: CWalker) -> set[str]:
    macros, bound = walker.source.macros, set()
    functions = _macro_functions(walker, [macro for macro in macros if macro.is_code])
    counts = Counter(macro.name for macro in macros)
    for macro in macros:
        is_alias = macro.parameters is None
        value: Expression | None = Name(macro.body, 0) if is_alias else functions.get(macro.line)
        # One that is defined twice is taken to be so in both branches of an `#if`.
        is_certain = macro.line not in walker.source.conditional or counts[macro.name] > 1
        if value or is_certain:
            variable = walker.scopes.bind(macro.name, value)
            # A function of the same name, in another branch of an `#if`, may yet be public.
            variable.private = not walker.is_header or macro.replaces_system_function
            variable.needs_include = is_certain
            bound.add(macro.name)
    return bound


def _macro_functions(walker: CWalker, macros: list[Macro]) -> dict[int, Defined]:
    """Lower each macro as a function, and give them by their lines."""
    if not macros:
        return {}
    waiting, functions = {macro.line: macro for macro in macros}, {}
    with walker.reading(parse(walker.grammar.name, as_functions(macros).encode())) as nodes:
        for node in nodes:
            if macro := waiting.pop(line(node), None):
                functions[macro.line] = _macro_function(walker, macro, node)
    return functions


def _macro_function(walker: CWalker, macro: Macro, node: Node) -> Defined:
    # A macro that calls nothing, such as one that reads a field, has no name and is not a symbol.
    name = macro.name if macro.calls_something else ""
    last_line, doc = macro.line + macro.body.count("\n"), doc_above(walker.source, macro.line)
    function = Function(0, {}, name, macro.line, last_line, doc, public=walker.is_header)
    with walker.inside_function(function) as defined:
        for parameter in macro.parameters or ():
            walker.scopes.add_parameter(Parameter(parameter, optional=True))
        walker.field(node, "body")
    return defined
