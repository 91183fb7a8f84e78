"""Measures settings on held-out ratings, and searches for better ones."""
