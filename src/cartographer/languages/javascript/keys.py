"""The names of members that the source does not spell. The prelude and the layout use them too."""

CONSTRUCTOR = "constructor"
DEFAULT = "default"
# The operator that calls a method by a computed name.
COMPUTED_CALL = "computedCall"

# The elements that make a request, each with its DOM interface, and the attributes that say how.
REQUESTING_ELEMENTS = {
    "a": "HTMLAnchorElement",
    "form": "HTMLFormElement",
    "iframe": "HTMLIFrameElement",
    "img": "HTMLImageElement",
    "source": "HTMLSourceElement",
    "audio": "HTMLMediaElement",
    "video": "HTMLMediaElement",
}
REQUEST_ATTRIBUTES = frozenset({"href", "src", "action", "method"})
