"""The command line. Each command opens the database, calls one method and prints the result."""

from uusql.cli.run import main

__all__ = ["main"]
