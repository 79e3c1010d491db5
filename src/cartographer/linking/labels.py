"""Argument labels, in a language where they are part of a function's name."""

from cartographer.records.expressions import Expression, Signature, Tuple, plain_name
from cartographer.records.facts import BLOCK, Function, Site


def is_labelled(function: Function) -> bool:
    return bool(function.parameters) and function.parameters[0].label is not None


def arguments_by_parameter(site: Site, function: Function) -> dict[str, Expression | None] | None:
    """What each parameter is given, or None if the call's labels are not the function's."""
    unlabelled, labelled = site.arguments[::-1], dict(site.keywords or {})
    has_block, block = BLOCK in labelled, labelled.pop(BLOCK, None)
    given: dict[str, Expression | None] = {}
    missing = []
    for parameter in function.parameters:
        name = parameter.name
        if parameter.label in labelled:
            given[name] = labelled.pop(parameter.label)
        elif not parameter.label and unlabelled:
            given[name] = unlabelled.pop()
        elif not parameter.variadic:
            missing.append(parameter)
        if parameter.variadic and name in given:
            given[name], unlabelled = Tuple((given[name], *unlabelled[::-1])), []
    if has_block and missing:
        # A trailing closure goes where one is still needed, or else where one fits.
        required = [each for each in missing if not each.optional]
        fitting = [p for p in missing if type(function.variables[p.name].declared) is Signature]
        taker = (required or fitting or missing[::-1])[0]
        missing.remove(taker)
        given[taker.name], has_block = block, False
    is_whole = all(each.optional for each in missing)
    return given if is_whole and not (unlabelled or labelled or has_block) else None


def may_call(site: Site, function: Function) -> bool:
    """A function that arrives as a value is called without its labels."""
    is_named = function.kind == "constructor" or function.name == plain_name(site.callee)
    return not is_named or arguments_by_parameter(site, function) is not None
