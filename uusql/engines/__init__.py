"""What runs SQL: DuckDB and Spark."""
