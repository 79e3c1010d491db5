"""Documentation, from the comments that the preprocessor sets aside."""

import re

from cartographer.languages.c.preprocessor import Source
from cartographer.languages.documentation import comment_text

_RULER = re.compile(r"[*=/-]{5,}")
_LICENCE = re.compile(r"copyright|licen[sc]e|warrant|redistribut|permission", re.IGNORECASE)


def doc_above(source: Source, first_line: int) -> str:
    comment = source.comments.get(first_line - 1)
    return comment_text(_RULER.sub("", comment)) if comment else ""


def file_doc(source: Source) -> str:
    code = source.code
    first_line = code.count("\n", 0, len(code) - len(code.lstrip()))
    first_line = min(first_line, source.first_directive or first_line)
    for index, (last_line, comment) in enumerate(source.comments.items()):
        if last_line >= first_line:
            break
        is_attached = last_line == first_line - 1 and (index or not source.first_directive)
        # A licence often shares its comment with the description, across a ruled line.
        for section in () if is_attached else _RULER.split(comment):
            if not _LICENCE.search(section) and (summary := comment_text(section)):
                return summary
    return ""
