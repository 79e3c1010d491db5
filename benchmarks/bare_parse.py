"""Parse every source file of the git repository in the current folder, on all processors.

It keeps nothing, so it is the floor for any tool that parses the whole repository.
"""

import subprocess
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from cartographer import languages
from cartographer.languages import syntax
from cartographer.workers.processors import usable_processors

FILES_PER_BATCH = 20


def main() -> None:
    tracked = subprocess.check_output(["git", "ls-files", "-z"], text=True).split("\0")[:-1]
    with ProcessPoolExecutor(usable_processors()) as pool:
        print(sum(pool.map(parse, tracked, chunksize=FILES_PER_BATCH)), "files")


def parse(path: str) -> bool:
    language = languages.Conventions().language_of(path)
    if language is None or Path(path).is_symlink():
        return False
    syntax.parse("tsx" if path.endswith(".tsx") else language, Path(path).read_bytes())
    return True


if __name__ == "__main__":
    main()
