"""What builds, checks and measures the book. It is not shipped; CONTRIBUTING.md has the map."""
