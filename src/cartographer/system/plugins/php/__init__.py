"""The plug-ins of PHP's frameworks."""
