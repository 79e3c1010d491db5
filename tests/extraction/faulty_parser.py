"""Real workers, whose parser misbehaves when a file's first line tells it to.

Each file that a worker starts on is logged to `$PARSER_LOG`. As a script, this is the command.
"""

import os
import sys

from cartographer.cli import main
from cartographer.extraction import extractor
from cartographer.workers import pool

BOOTSTRAP = """
import os, re, signal
from cartographer import languages
from cartographer.workers import worker

python = languages.load("python")
real_lower = type(python).lower

def lower(language, suffix, text):
    order = text.partition("\\n")[0]
    with open(os.environ["PARSER_LOG"], "a") as log:
        print(os.getpid(), order, file=log)
    if order == "# crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if order == "# raise":
        raise ValueError
    if order == "# recurse":
        lower(language, suffix, text)
    if order == "# print":
        os.write(1, b"noise")
    if order == "# hang" and not os.environ.get("PARSER_MENDED"):
        re.match("(a*)*b", "a" * 100)
    return real_lower(language, suffix, text)

type(python).lower = lower
worker.serve()
"""

if __name__ == "__main__":
    pool._BOOTSTRAP = BOOTSTRAP
    extractor.BASE_SECONDS = float(os.environ.get("PARSER_SECONDS", extractor.BASE_SECONDS))
    sys.exit(main())
