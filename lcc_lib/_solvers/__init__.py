"""The numerical machinery. It takes arrays that are already validated, and knows no theorem.

Nothing here is public, and nothing here imports the mathematics.
"""
