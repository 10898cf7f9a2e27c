"""A module for each chapter, with a function for each box, named after its label."""
