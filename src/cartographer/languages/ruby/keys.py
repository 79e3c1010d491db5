"""The spellings on which the lowering and the layout agree."""

# A class and its instances may each have a method of one name, so the class's key ends in this.
ON_CLASS = "()"
# What stands between a constant and the places to look for it, in an import's module.
WITHIN = "@"

# A file that adds a method to one of these is not what their users depend on.
CORE = frozenset(
    {"Object", "Module", "Class", "Kernel", "String", "Symbol", "Array", "Hash", "Range", "Regexp"}
    | {"Integer", "Float", "Numeric", "Time", "Date", "DateTime", "File", "IO", "Enumerable"}
    | {"NilClass", "TrueClass", "FalseClass", "Exception", "NameError", "LoadError", "Thread"}
)
