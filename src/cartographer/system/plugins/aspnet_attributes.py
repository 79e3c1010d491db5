"""Reads a project's own routing attributes as those of ASP.NET that they extend."""

from msgspec.structs import replace

from cartographer.linking.values import FunctionValue
from cartographer.records import expressions as form
from cartographer.records.expressions import plain_name
from cartographer.system.program import Program
from cartographer.system.reader import Reader
from cartographer.system.terms import Term, term_of

_SUFFIX = "Attribute"
_MOST_BASES = 8


def standard_attribute(reader: Reader, attribute: Term) -> tuple[str, Term]:
    """An attribute's name without `Attribute`, and the term that holds its arguments."""
    assert attribute.site is not None
    program, name = reader.program, plain_name(attribute.site.callee).removesuffix(_SUFFIX)
    classes = program.classes(attribute.at(attribute.site.callee))[:1]
    bases = [base.name for cls in classes for base in program.hierarchy.external_bases(cls)]
    if not bases:
        return name, attribute
    last_call, constructor = _innermost_call(program, attribute)
    if "IRouteTemplateProvider" not in bases:
        return bases[0].rpartition(".")[2].removesuffix(_SUFFIX), last_call
    own = term_of(classes[0])
    verb = "".join(reader.texts(own, "${HttpMethods}")[:1])
    name = f"Http{verb}" if "IActionHttpMethodProvider" in bases else "Route"
    if constructor is None:
        return name, own.at(
            form.Tuple((form.Attribute(form.Defined(classes[0].index), "Template"),))
        )
    owner, stores = form.Receiver(constructor.definition.parent), constructor.unit.facts.stores
    templates = tuple(each.value for each in stores if (each.of, each.name) == (owner, "Template"))
    return name, _inside(constructor, last_call, form.Tuple(templates))


def _innermost_call(program: Program, call: Term) -> tuple[Term, FunctionValue | None]:
    """The last in a chain of `base(...)` calls, and what it runs if that is the project's."""
    constructor = None
    for _ in range(_MOST_BASES):
        invocations = program.invocations(call.call) if call.call else ()
        constructor = next((each.function for each in invocations if each.function), None)
        chained = [
            each
            for each in (program.calls_in(constructor) if constructor else ())
            if type(callee := each.site.callee) is form.Attribute and type(callee.of) is form.Super
        ]
        if constructor is None or not chained:
            break
        call = _inside(constructor, call, form.Result(chained[0].number))
    return call, constructor


def _inside(constructor: FunctionValue, call: Term, node: form.Expression) -> Term:
    """Part of a constructor, whose parameters hold the arguments of this call."""
    return Term(constructor.unit, node, replace(call.context, function=constructor, entry=call))
