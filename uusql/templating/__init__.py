"""Turns the templates in sql/ into queries."""
