"""What the models with a ``decay`` share: the range that is searched, and when it is too steep."""

from lib.core.arguments import Refusal
from lib.highways.network import HighwayNetwork
from lib.inference.records import Range, Recipe

MOST_DECAY = 1000.0


def decay_recipe(limit: float = MOST_DECAY, *, width: float = 250, **others: Range) -> Recipe:
    """Search ``decay`` from the model's ``limit`` down by a factor of ``width``."""
    high = min(limit, MOST_DECAY)
    if high < 1e-6:  # every pair is linked
        return Recipe(parameters={"decay": 0.0})
    return Recipe(ranges={"decay": Range(high / width, high, log=True), **others})


def require_edges(network: HighwayNetwork, made: int, decay: float) -> None:
    """Refuse a replica that fell short of the network's edge count."""
    if made < network.n_edges:
        raise Refusal(
            f"decay={decay:g} reaches only {made:,} of the {network.n_edges:,} edges, as the "
            "other pairs are too unlikely. Use a smaller decay, or a network with fewer edges."
        )
