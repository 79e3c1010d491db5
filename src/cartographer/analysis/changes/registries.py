"""Finds the line that makes a member of a family known to the rest of the program."""

import re
from collections import Counter

from cartographer.analysis.changes.families import Family, mention_names
from cartographer.analysis.codebase import Codebase, is_within
from cartographer.analysis.paths.names import folder_of, stem, word_set
from cartographer.records.graph import MODULE, Start, Symbol
from cartographer.records.map import Place

# Lists that name their members in strings leave no edge. They live in files with names like these.
_LIST_WORDS = word_set("config conf defaults factory plugins registry settings")
_INDEX_WORDS = word_set("init index mod")
# A sample of the members, sought in the likeliest files, is enough to tell a list.
_MOST_FILES_READ = 12
_MOST_MEMBERS_SOUGHT = 16
# A file that names fewer of the members than this, or than the fullest list, only uses some.
_LISTED_SHARE = 0.4
_COMMENT = re.compile(r"\s*(?:#|//|/?\*)")


class Registries:
    """The files that list a family's members."""

    def __init__(self, codebase: Codebase, family: Family) -> None:
        self._codebase = codebase
        self._family = family
        self._names = mention_names(family)
        self._lists = self._find_lists() if family.bond in ("base", "table", "folder") else []

    def of(self, member: Symbol) -> list[Place]:
        """Where this member stands among the others, once for each file that lists them."""
        if start := self._family.starts.get(member.id):
            return [Place(start.file, start.line), *self._mounts(member, start)]
        lines = ((path, self._line(path, member)) for path in self._lists)
        return [Place(path, line) for path, line in lines if line]

    def import_of(self, member: Symbol, entry: Place) -> Place | None:
        """Where the file that lists a member imports it, if that is a line of its own."""
        edges = self._codebase.imports_from.get(entry.file, ())
        if all(edge.imported != member.file for edge in edges):
            return None
        first = min(self._mentions(entry.file, member), default=entry.line)
        return Place(entry.file, first) if first < entry.line else None

    def _mounts(self, member: Symbol, start: Start) -> list[Place]:
        """Where other code adds a member that only declares itself, as commands often do."""
        if start.file != member.file:
            return []
        codebase = self._codebase
        named = codebase.references_to.get(member.id, ())
        uses = [(use.user, use.line) for use in named if use.user.endswith(MODULE)]
        if member.line < start.line <= member.end_line:
            # The function builds its command, and so is called to add it.
            uses += [(call.caller, call.line) for call in codebase.calls_to.get(member.id, ())]
        users = ((codebase.symbols[user], line) for user, line in uses)
        return [Place(user.file, line) for user, line in users if codebase.is_source(user)]

    def _find_lists(self) -> list[str]:
        if self._family.head and self._family.bond == "table":
            return [self._family.head.file]
        members = self._family.members[:: 1 + len(self._family.members) // _MOST_MEMBERS_SOUGHT]
        listed = {
            path: sum(self._line(path, member) is not None for member in members)
            for path in self._candidates()[:_MOST_FILES_READ]
        }
        enough = max(2, _LISTED_SHARE * len(members), max(listed.values(), default=0) - 1)
        return sorted((p for p in listed if listed[p] >= enough), key=lambda path: -listed[path])

    def _candidates(self) -> list[str]:
        codebase, members = self._codebase, self._family.members
        users = Counter(path for member in members for path in sorted(self._files_using(member)))
        folder = Counter(folder_of(member.file) for member in members).most_common(1)[0][0]
        indexes = [
            path
            for path in codebase.subject
            if is_within(folder, folder_of(path)) and word_set(stem(path)) & _INDEX_WORDS
        ]
        lists = [path for path in codebase.subject if word_set(stem(path)) & _LIST_WORDS]
        manifests = [p.manifest for p in codebase.graph.packages if is_within(folder, p.folder)]
        found = [
            *(path for path, count in users.most_common(3) if count > 1),
            *sorted(indexes, key=len)[-2:],
            *filter(None, manifests),
            *sorted(lists, key=lambda path: path.count("/")),
        ]
        return list(dict.fromkeys(found))

    def _files_using(self, member: Symbol) -> set[str]:
        codebase = self._codebase
        users = {use.user for use in codebase.references_to.get(member.id, ())}
        paths = {codebase.symbols[user].file for user in users}
        paths |= {edge.importer for edge in codebase.imports_to.get(member.file, ())}
        return {path for path in paths if codebase.files[path].role == "source"}

    def _line(self, path: str, member: Symbol) -> int | None:
        codebase = self._codebase
        for use in codebase.references_to.get(member.id, ()):
            user = codebase.symbols[use.user]
            if user.file == path and user.kind == "module":
                return use.line
        if path == member.file:
            return None
        # An import comes first, and the entry that it serves later.
        return max(self._mentions(path, member), default=None)

    def _mentions(self, path: str, member: Symbol) -> list[int]:
        name = self._names[member.id]
        lines = [(n, line) for n, line in enumerate(self._codebase.lines(path), 1) if name in line]
        word = rf"(?<!\w){re.escape(name)}(?!\w)"
        return [n for n, line in lines if re.search(word, line) and not _COMMENT.match(line)]
