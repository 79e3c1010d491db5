"""Many files into facts: cached by content, and parsed in processes that are free to crash.

This module imports nothing, because every worker process passes through it as it starts.
"""
