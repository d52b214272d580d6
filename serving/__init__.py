"""A model behind HTTP, on Ray Serve."""

from .deployment import ModelSource, build, served

__all__ = ["ModelSource", "build", "served"]
