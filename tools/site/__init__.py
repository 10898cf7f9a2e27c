"""The Sphinx extension that makes the site. `extension.py` says what happens when."""
