"""What a framework's data cannot say. A file names its plug-in, which is a module here.

A plug-in may define any of these functions:

- `amend(path, facts)` adds what the framework generates, before a file is linked.
- `amend_together(facts)` does so where it has to see all the files, which are given by path.
- `find(reader, framework, findings)` adds routes and other endpoints, after linking.
"""

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Literal

from cartographer.frameworks.rules import Framework


def hooks(
    frameworks: Sequence[Framework], name: Literal["amend", "amend_together", "find"]
) -> Iterator[tuple[Framework, Callable[..., None]]]:
    for framework in frameworks:
        module = import_module(f"{__name__}.{framework.plugin}") if framework.plugin else None
        if hook := getattr(module, name, None):
            yield framework, hook
