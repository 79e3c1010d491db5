"""The spellings on which the lowering and the layout agree."""

# What starts the module of an included file, as opposed to a namespace.
FILE = "file:"
