"""The database file: opening it, its views and macros, and changing its ratings."""
