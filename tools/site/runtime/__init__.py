"""What runs in the reader's browser, and the locks on what it needs."""
