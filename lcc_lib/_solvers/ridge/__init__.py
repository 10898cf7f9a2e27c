"""Ridge fits with a convex loss. `solve.py` picks the method, and `problem.py` certifies."""
