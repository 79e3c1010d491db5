"""What a template takes from the others that it is shown with."""

from collections import defaultdict
from collections.abc import Sequence
from posixpath import basename, commonpath, dirname

from cartographer.records.files import folders_above
from cartographer.records.templates import Template


class Nesting:
    def __init__(self, templates: Sequence[Template]) -> None:
        by_name: dict[str, list[str]] = defaultdict(list)
        for template in templates:
            for name in view_names(template.path):
                by_name[name].append(template.path)
        self._includers: dict[str, list[str]] = defaultdict(list)
        for template in templates:
            for name in template.includes:
                if included := _meant(name, template.path, by_name):
                    self._includers[included].append(template.path)
        self._based = {template.based_folder for template in templates}

    def includers(self, path: str) -> list[str]:
        """The templates that include or extend one, at any depth."""
        found = [path]
        for each in found:
            found += [other for other in self._includers.get(each, ()) if other not in found]
        return found[1:]

    def starts_at_root(self, path: str) -> bool:
        return not self._based.isdisjoint(folders_above(path))


def view_names(path: str) -> list[str]:
    """Each ending of a template's path, the longest first, without its suffixes."""
    words = [*dirname(path).split("/"), basename(path).partition(".")[0]]
    return ["/".join(words[start:]) for start in range(len(words))]


def _meant(name: str, includer: str, by_name: dict[str, list[str]]) -> str | None:
    """The one nearest template of that name. Blade writes dots, and Rails leaves out a `_`."""
    stem = name.lstrip("./").partition(".")[0]
    folder, slash, last = stem.rpartition("/")
    spellings = (name.replace(".", "/"), f"{folder}{slash}_{last}", stem)
    paths = [
        path for path in next(filter(None, map(by_name.get, spellings)), []) if path != includer
    ]
    depths = [len(commonpath([includer, path])) for path in paths]
    return paths[depths.index(max(depths))] if paths and depths.count(max(depths)) == 1 else None
