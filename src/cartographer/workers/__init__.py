"""Runs functions in other processes, which are free to crash.

This module imports nothing, because every worker passes through it as it starts.
"""
