"""Exhaustive searches, over signs and over scales."""
