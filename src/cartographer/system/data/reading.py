"""What one dialect's code says of the database."""

from cartographer.system.data.drafts import Drafts
from cartographer.system.data.migrations import read_migrations
from cartographer.system.data.models import Models
from cartographer.system.data.queries import read_queries
from cartographer.system.data.strings import read_strings
from cartographer.system.reader import Reader


def find_data(reader: Reader, drafts: Drafts) -> None:
    models = Models(reader)
    drafts.models += models.entities()
    drafts.changes += read_migrations(reader)
    drafts.calls += read_queries(reader, models)
    read_strings(reader.program, drafts)
