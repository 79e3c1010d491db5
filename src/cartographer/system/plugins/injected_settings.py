"""Gives a field or parameter that is filled from the settings its placeholder as a value.

The step `@configured` then finds the setting wherever that variable is used.
"""

from cartographer.records.expressions import Result, Text, plain_name
from cartographer.records.facts import Facts, Site


def amend(path: str, facts: Facts) -> None:
    for scope in facts.scopes:
        for variable in scope.variables.values():
            for index in variable.decorators:
                annotation = facts.sites[index].callee
                value = type(annotation) is Result and _placeholder(facts.sites[annotation.site])
                if value and value not in variable.values:
                    variable.values.append(value)


def _placeholder(annotation: Site) -> Text | None:
    """That of `@Value("${key}")`, or of `@ConfigProperty(name = "key", defaultValue = "a")`."""
    given = {**(annotation.keywords or {}), "": next(iter(annotation.arguments), None)}
    texts = {key: value.text for key, value in given.items() if type(value) is Text}
    name = plain_name(annotation.callee)
    if name == "Value" and (template := texts.get("") or texts.get("value")):
        return Text(template)
    if name in ("ConfigProperty", "Property") and "name" in texts:
        default = f":{texts['defaultValue']}" if "defaultValue" in texts else ""
        return Text(f"${{{texts['name']}{default}}}")
    return None
