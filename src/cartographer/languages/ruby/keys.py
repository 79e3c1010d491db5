"""What the lowering and the layout both know."""

# A file that adds a method to one of these is not what their users depend on.
CORE = frozenset(
    {"Object", "Module", "Class", "Kernel", "String", "Symbol", "Array", "Hash", "Range", "Regexp"}
    | {"Integer", "Float", "Numeric", "Time", "Date", "DateTime", "File", "IO", "Enumerable"}
    | {"NilClass", "TrueClass", "FalseClass", "Exception", "NameError", "LoadError", "Thread"}
)
