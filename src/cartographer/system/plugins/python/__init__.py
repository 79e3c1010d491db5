"""Plug-ins for the frameworks of Python."""
