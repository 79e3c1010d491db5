"""A task into a tested patch. A model plans, edits a scratch copy, and runs the tests there.

Every run loads these public records. Only a draft pays for loading `workflow`, the way in.
"""

from cartographer.drafting.results import Draft, Proposal

__all__ = ["Draft", "Proposal"]
