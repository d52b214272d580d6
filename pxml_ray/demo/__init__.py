"""The whole job on real data: `pxml demo`."""
