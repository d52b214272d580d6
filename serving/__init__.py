"""A model behind HTTP, on Ray Serve."""

from .deployment import build
from .launch import served
from .settings import Settings

__all__ = ["Settings", "build", "served"]
