"""Count the string literals that redaction hides in the excerpts of each project's map.

Usage: python benchmarks/hidden_literals.py [--core-files] PROJECT_FOLDER...

With --core-files, the core files are read whole instead. Each hidden literal is printed, so that a
reader can judge whether hiding it was needless. Pygments finds the literals, not the redactor.
"""

import argparse
from itertools import groupby
from pathlib import Path

from pygments.lexers import get_lexer_for_filename
from pygments.token import String

import cartographer
from cartographer.redaction import HIDDEN


def excerpted_lines(onboarding):
    excerpts = [step.excerpt for path in onboarding.paths for step in path.steps]
    excerpts += [path.ends_at for path in onboarding.paths]
    excerpts += [change.excerpt for change in onboarding.first_changes]
    return {
        (excerpt.file, number): text
        for excerpt in filter(None, excerpts)
        for number, text in enumerate(excerpt.text.split("\n"), excerpt.line)
    }


def all_lines(index, files):
    return {
        (file.file, int(number)): text
        for file in files
        for start in range(1, file.lines + 1, 120)
        for row in index.read(file.file, start, start + 119).split("\n")[1:-1]
        for number, _, text in [row.partition("  ")]
    }


def count_literals(file, text):
    tokens = get_lexer_for_filename(file, startinline=True).get_tokens(text)
    return sum(is_string for is_string, _ in groupby(kind in String for kind, _ in tokens))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--core-files", action="store_true")
    options = parser.parse_args()
    totals = []
    for project in options.projects:
        index = cartographer.index_repo(project)
        onboarding = index.map(model=False)
        if options.core_files:
            lines = all_lines(index, onboarding.core_files)
        else:
            lines = excerpted_lines(onboarding)
        literals = hidden = 0
        for file, places in groupby(sorted(lines), key=lambda place: place[0]):
            source = (project / file).read_text(errors="replace").split("\n")
            numbers = [number for _, number in places]
            literals += count_literals(file, "\n".join(source[number - 1] for number in numbers))
            for number in numbers:
                if marks := lines[file, number].count(HIDDEN):
                    hidden += marks
                    print(f"    {source[number - 1].strip()[:150]}")
        print(f"{project.name}: {hidden} of {literals}")
        totals.append((hidden, literals))
    hidden, literals = map(sum, zip(*totals, strict=True))
    print(f"hidden: {hidden} of {literals} literals ({hidden / literals:.1%})")


if __name__ == "__main__":
    main()
