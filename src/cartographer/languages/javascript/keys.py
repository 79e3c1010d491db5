"""The names of members that the source does not spell. The prelude and the layout use them too."""

CONSTRUCTOR = "constructor"
DEFAULT = "default"
# The operator that calls a method by a computed name.
COMPUTED_CALL = "computedCall"
