"""What every kernel is made with: compilation and its cache, single operations, and selection."""
