"""Runs the same plans on Apache Spark. pyspark is imported only when this is used."""

from uusql.spark.jobs import export, train

__all__ = ["export", "train"]
