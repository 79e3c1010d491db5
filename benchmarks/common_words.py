"""Print the words that many projects use, for src/cartographer/redaction/words.txt.

Usage: python benchmarks/common_words.py PROJECT_FOLDER...
"""

import re
import sys
import textwrap
from collections import Counter
from pathlib import Path

from cartographer.redaction.unfamiliar import LONGEST_ABBREVIATION, words_in

LEAST_PROJECTS = 3
BYTES_PER_PROJECT = 2_500_000
BYTES_PER_FILE = 30_000
SUFFIXES = {".c", ".cpp", ".cs", ".go", ".h", ".java", ".js", ".kt", ".md", ".php", ".py", ".rb"}
SUFFIXES |= {".rs", ".rst", ".ts", ".tsx", ".vue"}
# Tests and examples are where made-up passwords are written.
NOT_READ = re.compile(r"test|spec|example|sample|fixture|vendor|node_modules|\.min\.", re.I)
WEAK_PASSWORD = re.compile(
    r"(?:pass|pwd|secret|admin|root|test|user|hunter|abc|qwe|foo)[a-z]*\d+"
    r"|change(?:me|it)|letmein|qwerty\w*|my(?:secret|pass)\w*|(?:top|super)secret|abcde\w*|\w*0rd"
)


def words_of(project):
    words, size = set(), 0
    for path in sorted(project.rglob("*"), key=lambda path: (len(path.parts), path)):
        is_wanted = path.suffix in SUFFIXES and not NOT_READ.search(str(path.relative_to(project)))
        if is_wanted and path.is_file() and size < BYTES_PER_PROJECT:
            text = path.read_text(encoding="utf-8", errors="replace")[:BYTES_PER_FILE]
            words |= words_in(text)
            size += len(text)
    return words


def main():
    counts = Counter(word for folder in sys.argv[1:] for word in words_of(Path(folder)))
    common = [
        word
        for word, projects in counts.items()
        if projects >= LEAST_PROJECTS
        and len(word) > LONGEST_ABBREVIATION
        and not word.isdigit()
        and not WEAK_PASSWORD.fullmatch(word)
    ]
    print(textwrap.fill(" ".join(sorted(common)), width=100))


if __name__ == "__main__":
    main()
