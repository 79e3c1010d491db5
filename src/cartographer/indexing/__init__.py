"""A tree into its graph. Each dialect is linked apart, and only if its facts have changed.

This module imports nothing, so that the later stages can load while the workers parse.
"""

GRAPH_STAGES = (
    "extraction",
    "frameworks",
    "indexing",
    "languages",
    "linking",
    "manifests",
    "records",
    "redaction",
    "sources",
    "system",
)
"""The packages whose code can change a graph."""
