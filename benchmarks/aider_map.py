"""Print aider's map of the git repository in the current folder. It runs in aider's environment.

`RepoMap` needs a terminal and a model. aider's own take seconds to import, which has nothing to do
with mapping, so plain stand-ins keep that time out of its score.
"""

import subprocess
import sys
from pathlib import Path

from aider.repomap import RepoMap

CHARACTERS_PER_TOKEN = 4


class Terminal:
    def read_text(self, path):
        return Path(path).read_text(encoding="utf-8", errors="replace")

    def tool_output(self, message=""):
        print(message, file=sys.stderr)

    tool_warning = tool_error = tool_output


class Model:
    def token_count(self, text):
        return len(text) // CHARACTERS_PER_TOKEN


root = Path.cwd()
tracked = subprocess.check_output(["git", "ls-files", "-z"], text=True).split("\0")[:-1]
mapper = RepoMap(root=str(root), main_model=Model(), io=Terminal())
text = mapper.get_repo_map([], [str(root / name) for name in tracked])
if not text:
    sys.exit("aider made no map")
print(text)
