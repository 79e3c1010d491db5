"""The plug-ins of JavaScript's frameworks."""
