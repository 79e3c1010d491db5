"""Finds the class that holds a table's rows, where no ORM says which it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from posixpath import commonprefix, dirname

from inflection import singularize

from cartographer.records.graph import Graph, Symbol
from cartographer.records.spelling import folded

MODEL_FOLDER = re.compile(r"(?:^|/)(?:models?|entit(?:y|ies)|domain)\b", re.IGNORECASE)


class Namesakes:
    def __init__(self, graph: Graph, tables: Sequence[str]) -> None:
        # As in `wp_posts`, where every table has the application's prefix.
        self._prefix = (
            "".join(commonprefix(tables).lower().partition("_")[:2]) if tables[1:] else ""
        )
        self._files = {f.path: f for f in graph.files if f.role in ("source", "generated")}
        self._classes = defaultdict(list)
        for symbol in graph.symbols:
            if symbol.kind in ("class", "interface") and symbol.file in self._files:
                self._classes[folded(symbol.name)].append(symbol)
        self._imports = {(each.importer, each.imported) for each in graph.imports}

    def class_of(self, table: str, users: Sequence[str]) -> Symbol | None:
        """The namesake that the files which query the table know best."""
        plain = table.lower().removeprefix(self._prefix if self._prefix.endswith("_") else "")
        names = dict.fromkeys(map(folded, (singularize(plain), plain, table)))
        counts = Counter(users)
        evidence = {s: self._evidence(s, counts) for name in names for s in self._classes[name]}
        best = max(evidence, key=evidence.__getitem__, default=None)
        return best if best and evidence[best] else None

    def _evidence(self, symbol: Symbol, users: Counter[str]) -> int:
        file = self._files[symbol.file]
        beside = sum(count for user, count in users.items() if dirname(user) == dirname(file.path))
        if file.role == "generated":
            return beside  # As sqlc writes them. Any other is a message or a client's type.
        known = beside + sum(n for user, n in users.items() if (user, file.path) in self._imports)
        languages = {self._files[user].language for user in users if user in self._files}
        is_model = MODEL_FOLDER.search(file.path) and languages <= {file.language}
        return known + (users.total() + 1 if is_model else 0)
