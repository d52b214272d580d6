"""The folder of a model, or of another `kind` of thing: a JSON manifest and flat arrays that load by memory map."""

from .manifest import MANIFEST, is_array_file
from .reading import read_folder
from .writing import check_destination, write_folder

__all__ = ["MANIFEST", "check_destination", "is_array_file", "read_folder", "write_folder"]
