"""Measurements of pxml-ray beside its peers. Start at `python -m benchmarks.compare --help`."""
