"""Turns steps that read each other into SQL. Nothing here runs a query."""
