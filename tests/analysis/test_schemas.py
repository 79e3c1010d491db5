import cartographer
from tests.support import write_repo

STORE = """
    --- package.json
    {"name": "notes", "main": "notes.js", "dependencies": {"@prisma/client": "5"}}
    --- notes.js
    import { PrismaClient } from "@prisma/client";
    const prisma = new PrismaClient();
    export function addNote(text) { return prisma.note.create({ data: { text } }); }
    --- prisma/schema.prisma
    model Note {
      id   Int    @id
      text String
    }
"""


def test_the_schema_of_the_main_entity_is_a_core_file(tmp_path):
    onboarding = cartographer.map_repo(write_repo(tmp_path, STORE))
    source, schema = onboarding.core_files
    assert (source.file, schema.file, schema.lines) == ("notes.js", "prisma/schema.prisma", 4)
    assert schema.reasons == ("It defines how `Note` is stored.",)
    for name in ("map.html", "map.md"):
        onboarding.write(tmp_path / name)
        assert "schema.prisma" in (tmp_path / name).read_text(encoding="utf-8")
        assert not onboarding.check(tmp_path / name)
