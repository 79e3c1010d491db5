"""The steps of a picker: each leads from one term to another, or to nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from cartographer.frameworks.patterns import matches
from cartographer.linking.values import ClassValue, FunctionValue, ModuleValue, Outside, Slot
from cartographer.records import expressions as form
from cartographer.records.endpoints import identity
from cartographer.records.expressions import plain_name
from cartographer.records.keys import without_marks
from cartographer.system import declarations, surroundings
from cartographer.system.formatting import fill_braces, fill_printf, fill_settings
from cartographer.system.terms import Call, Term, term_of

if TYPE_CHECKING:
    from cartographer.system.reader import Reader

_LONGEST_CHAIN = 100


def arguments_of(term: Term) -> list[Term]:
    """A call's positional arguments. A decorator without brackets has none."""
    site = term.site
    if site is None or (site.kind == "decorator" and form.Defined in map(type, site.arguments)):
        return []
    return [term.at(each) for each in site.arguments]


# Parts of a call


def _receiver(reader: Reader, term: Term) -> Term | None:
    member = term.site.callee if term.site else term.node
    return term.at(member.of) if type(member) is form.Attribute else None


def _callee(reader: Reader, term: Term) -> Term | None:
    return term.at(term.site.callee) if term.site else None


def _runs(reader: Reader, term: Term) -> Term | None:
    invocations = reader.program.invocations(term.call) if term.call else ()
    functions = [each.function for each in invocations if each.function]
    return reader.any_of([term_of(each) for each in functions if not each.unit.prelude])


def _block(reader: Reader, term: Term) -> Term | None:
    keywords = (term.site.keywords or {}).values() if term.site else ()
    given = [*arguments_of(term), *map(term.at, keywords)]
    return next((each for each in reversed(given) if type(each.defined) is FunctionValue), None)


def _type_argument(reader: Reader, term: Term, position: str = "0") -> Term | None:
    node = term.site.callee if term.site else term.node
    stated = term.site.type_arguments if term.site else None
    listed = stated or (node.arguments if type(node) is form.Applied else ())
    return term.at(listed[int(position)]) if -len(listed) <= int(position) < len(listed) else None


def _then(reader: Reader, term: Term, *names: str) -> Term | None:
    call = term.call
    while call and (call := reader.program.next_in_chain(call)):
        if matches(plain_name(call.site.callee), names):
            return term.at(form.Result(call.number))
    return None


def _earlier(reader: Reader, term: Term, *names: str) -> Term | None:
    for _ in range(_LONGEST_CHAIN):
        receiver = _receiver(reader, term)
        if receiver is None:
            return None
        term = reader.evaluator.origin(receiver, enter_calls=False)
        if term.site and matches(plain_name(term.site.callee), names):
            return term
    return None


def _chained(reader: Reader, term: Term, *names: str) -> Term | None:
    made = reader.evaluator.origin(term, enter_calls=False)
    if made.site and matches(plain_name(made.site.callee), names):
        return made
    return _earlier(reader, made, *names) if made.site else None


def _at(reader: Reader, term: Term, picker: str) -> Term | None:
    key = reader.pick(reader.subject, picker)
    written = reader.evaluator.origin(key).node if key else None
    if isinstance(written, (form.Text, form.Scalar)):
        return reader.member(term, written.text)
    return reader.evaluator.any_item(term)


# Around a place


def _target(reader: Reader, term: Term) -> Term | None:
    return reader.program.decorated_by(term.call) if term.call else term


def _class(reader: Reader, term: Term) -> Term | None:
    program, receiver = reader.program, term.context.receiver
    if receiver and type(term.node) is Slot and (selected := program.classes(receiver)):
        return term_of(selected[0])
    term = _target(reader, term) or term
    if type(term.defined) is ClassValue:
        return term
    around = program.enclosing(term.unit, program.scope_of(term))
    return next((term_of(each) for each in around if type(each) is ClassValue), None)


def _function(reader: Reader, term: Term) -> Term | None:
    around = reader.program.enclosing(term.unit, reader.program.scope_of(term))
    return next((term_of(each) for each in around if type(each) is FunctionValue), None)


def _decorator(reader: Reader, term: Term, *names: str) -> Term | None:
    program, term = reader.program, _target(reader, term) or term
    holders = [term, reader.evaluator.origin(term)]
    if isinstance(cls := holders[1].defined, ClassValue):
        holders += map(term_of, program.names.lineage(cls)[1:])
    calls = (call for holder in holders for call in program.decorators(holder))
    named = (call for call in calls if matches(plain_name(call.site.callee), names))
    return next((call.term._replace(context=reader.subject.context) for call in named), None)


def _base(reader: Reader, term: Term, *names: str) -> Term | None:
    classes = reader.program.classes(term)[:1]
    found = [
        Term(unit, base)
        for ancestor in (each for cls in classes for each in reader.program.names.lineage(cls))
        for unit, part in ancestor.parts
        for base in part.bases
        if matches(plain_name(base), names)
    ]
    return reader.any_of(found)


def _parameter(reader: Reader, term: Term, position: str = "0") -> Term | None:
    function = reader.evaluator.origin(_target(reader, term) or term).defined
    listed = function.definition.parameters if type(function) is FunctionValue else []
    if type(function) is not FunctionValue or not -len(listed) <= int(position) < len(listed):
        return None
    variable = function.definition.variables[listed[int(position)].name]
    return Term(function.unit, reader.program.names.definitions.slot(function.unit, variable))


def _declared(reader: Reader, term: Term) -> Term | None:
    slots = [term.node] if type(term.node) is Slot else reader.program.slots(term)
    typed = (Term(slot.unit, slot.variable.declared) for slot in slots if slot.variable.declared)
    return next(typed, None)


def _returns(reader: Reader, term: Term) -> Term | None:
    function = (_target(reader, term) or term).defined
    if type(function) is not FunctionValue or function.definition.returns.declared is None:
        return None
    return Term(function.unit, function.definition.returns.declared)


def _result(reader: Reader, term: Term) -> Term | None:
    function = term.defined
    return reader.evaluator.returned_by(function, term) if type(function) is FunctionValue else None


def _declared_as(reader: Reader, term: Term) -> Term:
    defined = (_target(reader, term) or term).defined
    if isinstance(defined, ClassValue):
        return term.literal("interface" if defined.is_interface else "class")
    return term.literal("function" if isinstance(defined, FunctionValue) else "variable")


def _type(reader: Reader, term: Term) -> Term | None:
    program, found = reader.program, reader.evaluator.origin(term)
    if classes := program.classes(found) or program.classes(term):
        return reader.any_of([term_of(cls) for cls in classes])
    if type(found.node) is form.Typed or type(found.node) is form.ClassOf:
        return found.at(found.node.type if type(found.node) is form.Typed else found.node.of)
    return _callee(reader, found) or _declared(reader, found) or _declared(reader, term)


def _kinds(reader: Reader, term: Term) -> Term | None:
    kind = _type(reader, term)
    if kind is None or type(kind.defined) is not ClassValue:
        return kind
    lineage = reader.program.names.lineage(kind.defined)
    return reader.any_of([term_of(cls) for cls in lineage if not cls.unit.prelude])


def _module(reader: Reader, term: Term) -> Term | None:
    names = reader.program.names
    key = names.locate(term.unit, reader.evaluator.text(term))
    return term.at(names.definitions.module(key)) if key else None


def _definition_at(reader: Reader, term: Term) -> Term | None:
    module, _, name = reader.evaluator.text(term).replace(":", ".").rpartition(".")
    found = _module(reader, term.literal(module)) if module else None
    return found and reader.evaluator.fields.read(found, name)


def _file_at(reader: Reader, term: Term) -> Term | None:
    unit = reader.program.file_ending_with(reader.evaluator.text(term), near=term.unit)
    return Term(unit, reader.program.names.definitions.module(unit.path)) if unit else None


# Values


def _text(reader: Reader, term: Term) -> Term | None:
    found = reader.evaluator.origin(term)
    if type(found.node) is form.Join and type(found.node.parts[-1]) is form.Collection:
        found = found.at(found.node.parts[-1])  # A sum of lists.
    found = next((reader.evaluator.origin(item) for item in reader.evaluator.items(found)), found)
    is_object = found.defined is not None or (found.call and not reader.gives_text(found.call))
    return None if is_object else term


def _keys(reader: Reader, term: Term) -> Term | None:
    entry = _entry(reader, term)
    return entry[0] if entry else None


def _values(reader: Reader, term: Term) -> Term | None:
    entry = _entry(reader, term)
    return entry[1] if entry else None


def _entry(reader: Reader, term: Term) -> tuple[Term, Term] | None:
    """The same entry for `@keys` and `@values` of one dictionary."""
    entries = reader.evaluator.fields.entries(term)
    question = ("entry", id(reader.evaluator.origin(term).node))
    choices = reader.evaluator.choices
    return entries[choices.choose(question, range(len(entries)), wide=True)] if entries else None


def _name(reader: Reader, term: Term) -> Term | None:
    name = name_of(reader, term)
    return term.literal(name) if name else None


def name_of(reader: Reader, term: Term) -> str:
    """The name of what is called, declared or referred to, as it is written there."""
    node, defined = term.node, term.defined
    if term.site:
        return plain_name(term.site.callee)
    if type(node) is Slot:
        return without_marks(reader.program.declaration(node).name)
    if isinstance(defined, (ClassValue, FunctionValue)):
        return defined.definition.name
    if type(node) is Outside:
        return node.name.rpartition(".")[2]
    return plain_name(node) if isinstance(node, form.Form) else ""


def _id(reader: Reader, term: Term) -> Term | None:
    found = reader.evaluator.origin(term, enter_calls=False)
    return next((term.literal(each) for each in _identities(reader, term, found)), None)


def _identities(reader: Reader, term: Term, found: Term) -> Iterator[str]:
    program, node = reader.program, found.node
    name = name_of(reader, term) or name_of(reader, found)
    if type(node) is Slot:
        yield identity(name, f"{found.unit.path}:{program.declaration(node).scope}")
    if type(node) is Outside:
        yield identity(name_of(reader, found), node.name)
    if found.call and not program.classes(found):
        yield identity(name_of(reader, found), f"{found.unit.path}#{found.call.number}")
    for definition in reader.definitions(found) or program.classes(found):
        yield identity(definition.definition.name, program.symbol_of(definition))


def _qualified(reader: Reader, term: Term) -> Term | None:
    program, found = reader.program, reader.evaluator.origin(term)
    if isinstance(found.node, Outside):
        return term.literal(found.node.name)
    names = [each.name for each in program.values(found) if type(each) is Outside and each.name]
    return term.literal(names[0]) if names else None


def _printf(reader: Reader, term: Term, first: str = "1") -> Term | None:
    return _formatted(reader, term, int(first), fill_printf)


def _format(reader: Reader, term: Term, first: str = "1") -> Term | None:
    return _formatted(reader, term, int(first), fill_braces)


def _formatted(
    reader: Reader, term: Term, first: int, fill: Callable[[str, Callable[[int | str], str]], str]
) -> Term:
    call, evaluator = reader.subject, reader.evaluator
    given = arguments_of(call)[first:]
    if len(given) == 1:
        given = evaluator.items(given[0]) or given

    def argument(key: int | str) -> str:
        if isinstance(key, int):
            return evaluator.disclosed(given[key] if key < len(given) else call.at(None))
        named = reader.member(call, key) or (reader.member(given[0], key) if given else None)
        return evaluator.disclosed(named or call.at(form.Name(key, reader.program.scope_of(call))))

    return term.literal(fill(evaluator.text(term), argument))


def _setting(reader: Reader, term: Term, key: str) -> Term | None:
    key = key.replace("*", reader.evaluator.text(term)) if "*" in key else key
    value = reader.program.names.layout.setting(term.unit.path, key)
    return None if value is None else _configured(reader, term.literal(value))


def _configured(reader: Reader, term: Term) -> Term:
    setting = partial(reader.program.names.layout.setting, term.unit.path)
    return term.literal(fill_settings(reader.evaluator.text(term), setting))


def _joined(reader: Reader, term: Term, separator: str = "") -> Term | None:
    parts = arguments_of(term) if term is reader.subject else reader.evaluator.items(term)
    texts = [reader.evaluator.disclosed(part) for part in parts]
    # A part that brings its own separator gets no second one, as in a path.
    heads = [text.removesuffix(separator) for text in texts[:-1]] + texts[-1:]
    texts = heads[:1] + [text.removeprefix(separator) for text in heads[1:]]
    return term.literal(separator.join(texts)) if parts else None


def _methods(reader: Reader, term: Term, *names: str) -> Term | None:
    program = reader.program
    classes = program.classes(reader.evaluator.origin(term)) or program.classes(term)
    return reader.any_of([each for cls in classes for each in program.methods(cls, names or "*")])


def _public(reader: Reader, term: Term) -> Term | None:
    defined = term.defined
    is_public = isinstance(defined, (ClassValue, FunctionValue)) and defined.definition.public
    return term if is_public else None


def _handler(reader: Reader, term: Term, *names: str) -> Term:
    """Inside any wrappers, an object stands for its method of that name."""
    cls = next(iter(reader.definitions(term)), None)
    return (type(cls) is ClassValue and _methods(reader, term_of(cls), *names)) or term


def _calls(reader: Reader, term: Term, *names: str) -> Term | None:
    program, defined = reader.program, reader.evaluator.origin(term).defined
    calls: list[Call] = []
    if isinstance(defined, ModuleValue):
        calls = [call for unit, _ in defined.parts for call in program.top_level_calls(unit)]
    elif defined is not None:
        calls = [*program.calls_in(defined)]
    return reader.any_of([c.term for c in calls if matches(plain_name(c.site.callee), names)])


POSITIONAL = frozenset({"@type_argument", "@parameter", "@printf", "@format"})
"""The steps whose argument is a number."""

STEPS: dict[str, Callable[..., Term | None]] = {
    **surroundings.STEPS,
    **declarations.STEPS,
    "@self": lambda reader, term: term,
    "@origin": lambda reader, term: reader.evaluator.origin(term),
    "@receiver": _receiver,
    "@callee": _callee,
    "@runs": _runs,
    "@block": _block,
    "@type_argument": _type_argument,
    "@then": _then,
    "@earlier": _earlier,
    "@chained": _chained,
    "@at": _at,
    "@target": _target,
    "@class": _class,
    "@function": _function,
    "@file": lambda reader, term: term.literal(term.unit.path),
    "@decorator": _decorator,
    "@base": _base,
    "@parameter": _parameter,
    "@declared": _declared,
    "@returns": _returns,
    "@result": _result,
    "@declared_as": _declared_as,
    "@type": _type,
    "@kinds": _kinds,
    "@methods": _methods,
    "@public": _public,
    "@handler": _handler,
    "@calls": _calls,
    "@module": _module,
    "@definition_at": _definition_at,
    "@file_at": _file_at,
    "@text": _text,
    "@keys": _keys,
    "@values": _values,
    "@name": _name,
    "@id": _id,
    "@qualified": _qualified,
    "@printf": _printf,
    "@format": _format,
    "@joined": _joined,
    "@setting": _setting,
    "@configured": _configured,
}
