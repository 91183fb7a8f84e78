"""Runs the same SQL on Apache Spark. pyspark is imported only when this is used."""

from uusql.spark.exports import export

__all__ = ["export"]
