"""`python -m pxml_ray` is `pxml`, for where the package is importable but its script is not on the path."""

from .cli import main

main()
