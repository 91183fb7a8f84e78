"""A family of models in one module: the mean rating of each item, with a bonus."""

from pathlib import Path

from uusql.graph.steps import Step
from uusql.models import Family
from uusql.models.setting import Setting


class Toy(Family):
    name = "toy"
    help = "each item's mean rating, and a bonus"
    settings = (Setting("bonus", 0.0, "Added to every score."),)

    def steps(self, s):
        return {"toy_scores": Step(Path(__file__).with_name("toy_scores.sql"))}

    def predicts(self, s):
        return True
