"""Finds the line that makes a member of a family known to the rest of the program."""

import re
from collections import Counter

from cartographer.analysis.changes.families import Family, mention_names
from cartographer.analysis.codebase import INDEX_STEMS, Codebase, is_within
from cartographer.analysis.names import folder_of, likeness, name_words, stem, word_set
from cartographer.analysis.offsets import lines_at, offsets_of
from cartographer.analysis.paths.wordlists import has_word
from cartographer.records.graph import MODULE, Start, Symbol
from cartographer.records.map import Place

# A sample of the members, sought in the likeliest files, is enough to tell a list.
_MOST_FILES_READ = 12
_MOST_MEMBERS_SOUGHT = 16
# A file that names fewer of the members than this, or than the fullest list, only uses some.
_LISTED_SHARE = 0.4
_FEWEST_LISTED = 3
# A file that names a member more often than this works with it.
_MOST_ENTRIES = 2
# A file that defines no more than this exists for what it imports.
_INDEX_SYMBOLS = 8
_COMMENT = re.compile(r"\s*(?:#|//|/?\*)")


class Registries:
    """The files that list a family's members."""

    def __init__(self, codebase: Codebase, family: Family) -> None:
        self._codebase = codebase
        self._family = family
        self._names = mention_names(family)
        self._file_counts = Counter(member.file for member in family.members)
        self._lists = self._find_lists()

    def of(self, member: Symbol) -> list[Place]:
        """Where this member stands among the others, in each file that lists them."""
        start = self._family.starts.get(member.id)
        if start and (mounts := self._mounts(member, start)):
            return mounts
        return [Place(path, line) for path in self._lists for line in self._entries(path, member)]

    def naming_of(self, member: Symbol) -> Place | None:
        """The line that gives a command its name. There is none if its file or class does that."""
        start = self._family.starts.get(member.id)
        if start is None:
            return None
        if member.kind != "class" or start.file != member.file:
            return Place(start.file, start.line)
        label = re.compile(rf"""["']{re.escape(start.name.rpartition(" ")[2])}["' ]""")
        lines = self._codebase.lines(member.file)[: member.end_line]
        found = (number for number, line in enumerate(lines, 1) if label.search(line))
        is_named_by_file = stem(member.file) == start.name
        return None if is_named_by_file else next((Place(member.file, n) for n in found), None)

    def use_of(self, member: Symbol) -> Place | None:
        """Where other source takes a member up, for a family that has no one list."""
        users = sorted(
            self._codebase.users_of.get(member.id) or self._files_using(member) - {member.file}
        )
        users.sort(key=lambda path: -likeness(path, member.file))
        places = (Place(path, line) for path in users for line in self._entries(path, member))
        return next(places, None)

    def import_of(self, member: Symbol, entry: Place) -> Place | None:
        """Where the file that lists a member imports it, if that is a line of its own."""
        line = self._import_line(entry.file, member)
        return Place(entry.file, line) if line and line != entry.line else None

    def _mounts(self, member: Symbol, start: Start) -> list[Place]:
        """Where other code adds a member that only declares itself, as commands often do."""
        if start.file != member.file:
            return []
        codebase = self._codebase
        named = codebase.references_to.get(member.id, ())
        uses = [(use.user, use.line) for use in named if use.user != member.id]
        if member.kind != "class" and member.line < start.line <= member.end_line:
            # The function builds its command, and so is called to add it.
            uses += [(call.caller, call.line) for call in codebase.calls_to.get(member.id, ())]
        users = ((codebase.symbols[user], line) for user, line in uses)
        return [Place(user.file, line) for user, line in users if codebase.is_source(user)]

    def _find_lists(self) -> list[str]:
        if self._family.head and self._family.kind == "table":
            return [self._family.head.file]
        members = self._family.members[:: 1 + len(self._family.members) // _MOST_MEMBERS_SOUGHT]
        listed = {
            path: sum(0 < len(self._entries(path, m)) <= _MOST_ENTRIES for m in members)
            for path in self._candidates()[:_MOST_FILES_READ]
        }
        fewest = min(_FEWEST_LISTED, len(members) - 1)
        enough = max(fewest, _LISTED_SHARE * len(members), max(listed.values(), default=0) - 1)
        return sorted((p for p in listed if listed[p] >= enough), key=lambda path: -listed[path])

    def _candidates(self) -> list[str]:
        codebase, members = self._codebase, self._family.members
        users = Counter(path for member in members for path in sorted(self._files_using(member)))
        folder = Counter(folder_of(member.file) for member in members).most_common(1)[0][0]
        indexes = [
            path
            for path in codebase.subject
            if is_within(folder, folder_of(path)) and stem(path) in INDEX_STEMS
        ]
        # A file that is named after a folder often lists its files.
        own = {member.file for member in members}
        topic = word_set(folder.rpartition("/")[2])
        keepers = [
            path
            for path in codebase.subject
            if folder_of(path) in (folder, folder_of(folder))
            and path not in own
            and topic.intersection(name_words(stem(path))[:1])
        ]
        # A list that names its members in strings leaves no edge.
        lists = [path for path in codebase.subject if has_word(stem(path), "changes.lists")]
        manifests = [p.manifest for p in codebase.graph.packages if is_within(folder, p.folder)]
        found = [
            *(path for path, count in users.most_common(3) if count > 1),
            *sorted(indexes, key=len)[-2:],
            *keepers[:2],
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

    def _entries(self, path: str, member: Symbol) -> list[int]:
        """The lines that list a member. Its import is one only where nothing else names it."""
        uses = self._codebase.references_to.get(member.id, ())
        lines = {use.line for use in uses if use.user == f"{path}::{MODULE}"}
        if path != member.file and self._family.kind != "table":
            lines.update(self._mentions(path, member))
        imported = self._import_line(path, member)
        # One entry may take several lines.
        entries = sorted(line for line in lines - {imported} if line - 1 not in lines - {imported})
        if entries or not imported:
            return entries
        return [imported] if len(self._codebase.symbols_in.get(path, ())) <= _INDEX_SYMBOLS else []

    def _import_line(self, path: str, member: Symbol) -> int | None:
        edges = (e for e in self._codebase.imports_to.get(member.file, ()) if e.importer == path)
        edge = next(edges, None)
        if edge is None:
            return None
        # A statement that imports many names gives each an indented line.
        lines = self._codebase.lines(path)
        first = next((n for n in self._mentions(path, member) if n >= edge.line), 0)
        is_continued = lines[edge.line - 1].endswith(("(", "{")) and all(
            line[:1].isspace() for line in lines[edge.line : first]
        )
        if first == edge.line or (first and is_continued):
            return first
        # An import of a file that holds many members is about none of them.
        return edge.line if self._file_counts[member.file] == 1 else None

    def _mentions(self, path: str, member: Symbol) -> list[int]:
        name, text = self._names[member.id], self._codebase.text(path)
        numbers = dict.fromkeys(lines_at(text, offsets_of(name, text)))
        return [n for n in numbers if not _COMMENT.match(self._codebase.lines(path)[n - 1])]
