"""The long experiments, whose records the book includes."""
