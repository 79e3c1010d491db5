"""The repository's tests: which cover what, and the commands that run them."""
