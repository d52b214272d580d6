"""Files and texts -> Dataset."""

from .dataset import Dataset
from .files import read_dataset
from .names import Names

__all__ = ["Dataset", "Names", "read_dataset"]
