"""What every language's lowering shares: the walker, the facts builder and the ordinary handlers.

docs/languages.md shows how a grammar's table puts them together.
"""
