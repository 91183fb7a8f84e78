"""Answers questions: a small one with a single statement, a large one in blocks."""

from uusql.tasks.answers.finding import Finding, similarity_step
from uusql.tasks.answers.listing import Listing, lists_in_blocks
from uusql.tasks.answers.predicting import Predicting, pairs_in_blocks

__all__ = ["Answers", "lists_in_blocks", "pairs_in_blocks", "similarity_step"]


class Answers(Listing, Predicting, Finding):
    """Every question that one request can ask."""
