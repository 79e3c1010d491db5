"""The spellings on which the lowering and the layout agree."""

CONSTRUCTOR = "constructor"
DEFAULT = "default"
