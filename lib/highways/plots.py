"""Maps of highway networks."""

from typing import Any

from matplotlib.axes import Axes

from lib.drawing import roads
from lib.drawing.naming import Labels
from lib.highways.network import HighwayNetwork
from lib.maps import Extent, Map


def road_map(network: HighwayNetwork, ax: Axes | None = None, **options: Any) -> Axes:
    """A map of the cities and roads, with the options of ``HighwayNetwork.plot``."""
    return network.plot(ax, **options)


def city_map(
    network: HighwayNetwork, ax: Axes | None = None, *, labels: Labels = 0, extent: Extent = None
) -> Map:
    """A map of the cities alone, to draw more on."""
    return roads.city_map(network.cities, ax, home=network.name, labels=labels, extent=extent)
