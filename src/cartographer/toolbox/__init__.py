"""What a model may look at in a repository, and the check that its words rest on what it saw."""

from cartographer.toolbox.evidence import Evidence
from cartographer.toolbox.reading import numbered, read_lines
from cartographer.toolbox.tidying import one_line, tidied
from cartographer.toolbox.tools import Queries, read_only_tools

__all__ = ["Evidence", "Queries", "numbered", "one_line", "read_lines", "read_only_tools", "tidied"]
