"""Writes lists for all users or items to a file or a table."""
