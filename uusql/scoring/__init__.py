"""Runs the model: one query for a small question, batches of users for a large one."""
