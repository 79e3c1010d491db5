"""The source in a dozen named parts, layered by which uses which."""

from cartographer.analysis.areas.description import describe_areas

__all__ = ["describe_areas"]
