"""The families of models: each one module here, and one folder in sql/."""

from uusql.models import bias, frequent, learned, neighborhood, popular
from uusql.models.family import FAMILIES, Family, register

register(
    neighborhood.ByUsers(),
    neighborhood.ByItems(),
    neighborhood.Hybrid(),
    bias.Bias(),
    popular.Popular(),
    frequent.Frequent(),
    learned.Learned(),
)

__all__ = ["FAMILIES", "Family", "register"]
