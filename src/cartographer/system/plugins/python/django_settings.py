"""Gives `django.conf.settings` the values that a project's settings modules assign."""

import re

from cartographer.records.expressions import Imported, Name
from cartographer.records.facts import Facts, ImportFact, Store

_SETTINGS_MODULE = re.compile(r"(?:^|/)(?:settings/\w+|(?:\w+_)?settings)\.py$")


def amend(path: str, facts: Facts) -> None:
    variables = facts.scopes[0].variables
    is_settings = "ROOT_URLCONF" in variables or _SETTINGS_MODULE.search(path)
    if not is_settings or "test" in path.rpartition("/")[2]:
        return
    settings = Imported(len(facts.imports))
    facts.imports.append(ImportFact("django.conf", "settings", 1, implied=True))
    facts.stores += [Store(settings, name, Name(name, 0)) for name in variables if name.isupper()]
