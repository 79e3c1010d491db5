"""The pictures of the system, the areas and the entities.

Each of those modules makes a `plan` of what it shows. `order` sorts its rows, and `draw` places it.
"""
