"""A task into a tested patch. A model plans, edits a scratch copy, and runs the tests there.

Every run loads these public records. `workflow.draft` does the work, and is loaded only for it.
"""

from cartographer.drafting.results import Draft, Proposal

__all__ = ["Draft", "Proposal"]
