"""Many files into facts: cached by content, and parsed by workers.

This module imports nothing, because every worker passes through it as it starts.
"""
