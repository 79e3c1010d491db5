"""`python -m cartographer`."""

import sys

if __name__ == "__main__":
    # `-m` puts the current folder first on the path. That is often the repository to be mapped,
    # whose `click.py` or `json.py` must not run.
    if not sys.flags.safe_path:
        del sys.path[0]

    from cartographer.cli import main

    sys.exit(main())
