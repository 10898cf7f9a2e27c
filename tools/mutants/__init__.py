"""Evidence that the checks bite: mistakes, planted one at a time."""
