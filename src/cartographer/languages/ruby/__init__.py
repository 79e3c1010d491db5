"""Ruby, with gemspecs and Gemfiles."""

import re
from collections.abc import Sequence
from pathlib import Path

from cartographer.languages.language import Language
from cartographer.records.expressions import Defined
from cartographer.records.facts import NO_SCOPE, Class, Facts, Namespace, Variable
from cartographer.records.files import Tree
from cartographer.records.layout import Layout


def lower(suffix: str, text: str) -> Facts:
    from cartographer.languages.ruby.grammar import GRAMMAR
    from cartographer.languages.ruby.repairs import parse_ruby
    from cartographer.languages.ruby.walker import RubyWalker

    if suffix == ".rbs":
        return _containers(text)
    return RubyWalker(GRAMMAR).run(parse_ruby(text))


def _containers(signatures: str) -> Facts:
    """The prelude's classes. Ruby itself has no way to spell a type parameter."""
    module = Namespace(NO_SCOPE, {})
    facts = Facts([module])
    for name, element in re.findall(r"^class (\w+)\[(\w+)\]", signatures, re.MULTILINE):
        module.variables[name] = Variable([Defined(len(facts.scopes))])
        facts.scopes.append(Class(0, {}, name, 1, 1, type_parameters=[element]))
    return facts


def survey(tree: Tree, paths: Sequence[str]) -> Layout:
    from cartographer.languages.ruby.layout import RubyLayout

    return RubyLayout(tree, paths)


LANGUAGE = Language(
    lower=lower,
    survey=survey,
    prelude=Path(__file__).with_name("prelude.rbs"),
    import_statement=re.compile(r"""\nrequire(?:_relative)?[ (]+['"][^'"\n]+['"]\)?"""),
    roles={
        "test": re.compile(r"_(spec|test)\.rb$|(^|/)features/(step_definitions|support)/"),
        "generated": re.compile(r"(^|/)db/\w*schema\.rb$|_pb\.rb$"),
        "example": re.compile(r"(^|/)generators/(.*/)?templates/"),
        "script": re.compile(r"\.rake$|(^|/)(db/(\w*migrate/|seeds)|extconf\.rb$)"),
    },
)
