"""What a component's template runs: its class's members, and other components and pipes."""

from collections import defaultdict
from collections.abc import Iterator
from posixpath import dirname, join, normpath

from cartographer.frameworks.rules import Framework
from cartographer.linking.definitions import functions_in
from cartographer.linking.values import ClassValue, FunctionValue
from cartographer.manifests.angular_templates import AngularTemplate
from cartographer.records.expressions import Attribute, Expression, Receiver
from cartographer.records.graph import NO_SITE, Call, Guard
from cartographer.system.findings import Findings, nearest
from cartographer.system.reader import Reader
from cartographer.system.terms import Definition, Term


def find(reader: Reader, framework: Framework, findings: Findings) -> None:
    declared = list(_declarations(reader, framework))
    by_selector: dict[str, list[ClassValue]] = defaultdict(list)
    pipes: dict[str, list[ClassValue]] = defaultdict(list)
    for cls, decorator in declared:
        for selectors in reader.texts(decorator, "${0.selector:lower}"):
            for selector in selectors.split(","):
                by_selector[selector.strip()].append(cls)
        for name in reader.texts(decorator, "${0.name}"):
            pipes[name].append(cls)

    for cls, decorator in declared:
        template = AngularTemplate(_template_text(reader, decorator))
        used = list(_members(reader, cls, template))
        for selector in template.selectors:
            used += [(each, "always") for each in _nearest(cls, by_selector.get(selector, []))]
        for name in template.pipes:
            for pipe in _nearest(cls, pipes.get(name, [])):
                used += [(each, "always") for each in _functions(reader, pipe, "transform")]
        caller, line = reader.program.symbol_of(cls), reader.program.line_of(decorator)
        findings.handed += [
            Call(caller, callee.identifier, line, "handed", NO_SITE, guard)
            for callee, guard in used
            if callee.identifier
        ]


def _declarations(reader: Reader, framework: Framework) -> Iterator[tuple[ClassValue, Term]]:
    for decorator in reader.marked(framework, "declaration"):
        target = reader.program.decorated_by(decorator.call) if decorator.call else None
        if target is not None and type(target.defined) is ClassValue:
            yield target.defined, decorator


def _template_text(reader: Reader, decorator: Term) -> str:
    folder, layout = dirname(decorator.unit.path), reader.program.names.layout
    paths = filter(None, reader.texts(decorator, "${0.templateUrl}"))
    files = [layout.read(normpath(join(folder, path))) for path in paths]
    return "".join([*files, *reader.texts(decorator, "${0.template}")])


def _members(
    reader: Reader, cls: ClassValue, template: AngularTemplate
) -> Iterator[tuple[Definition, Guard]]:
    """The methods and getters along each path such as `cart.total`."""
    for names, is_handler in template.members.items():
        owner: Expression = Receiver(cls.index)
        for name in names:
            for holder in reader.program.classes(Term(cls.unit, owner)):
                for function in _functions(reader, holder, name):
                    yield function, "branch" if is_handler else "always"
            owner = Attribute(owner, name)


def _functions(reader: Reader, cls: ClassValue, name: str) -> list[FunctionValue]:
    slots = reader.program.hierarchy.declared(cls, name)
    return [f for slot in slots for f in functions_in(slot) if f.definition.kind != "setter"]


def _nearest(user: ClassValue, namesakes: list[ClassValue]) -> list[ClassValue]:
    """Several applications in one repository may each have an `app-header`."""
    index = nearest(user.unit.path, [each.unit.path for each in namesakes])
    return [] if index is None else [namesakes[index]]
