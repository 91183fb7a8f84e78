"""Reads the files and data frames that people bring."""
