"""The market model's constants, in one record."""

from typing import Annotated, NamedTuple, get_type_hints

import pandas as pd


class Rule(NamedTuple):
    """What no fit touches. It was set once, on the design networks and parts of them."""

    # The map
    reach: Annotated[float, "Distance at which nearness is a half, on a square of side 1"] = 0.16
    reach_km: Annotated[float, "On a real map, the reach is √(this × the map's radius)"] = 250.0

    # Choosing airports
    size_power: Annotated[float, "Power of an airport's size as a home, a hub or a spoke"] = 0.45
    home_bonus: Annotated[float, "Factor on the wish for any airline's home"] = 5.0
    local_power: Annotated[int, "Power of nearness for first airlines and for gateways"] = 4
    last_resort: Annotated[float, "Factor on a regional airline's chance to be the first"] = 3e-7

    # Choosing routes
    hub_floor: Annotated[float, "Hubs of an airline that is a tree, at a hub breadth of 1"] = 0.25
    hub_slope: Annotated[float, "Further hubs for each spare route per airport"] = 2.5
    trunk_power: Annotated[float, "Power of nearness in a trunk airline's routes"] = 0.35
    regional_power: Annotated[float, "The same for a regional airline"] = 7.0
    loyalty: Annotated[float, "Log of a partner's factor on its senior's choices"] = 7.0

    # The airlines' sizes
    skew: Annotated[float, "Power of an airline's rank in the log of its airports"] = 0.35
    least_slope: Annotated[float, "Least power of an airline's size in its spare routes"] = 0.5
    most_slope: Annotated[float, "Steepest fall in airlines' airports or routes"] = 24.0
    fullest: Annotated[float, "Share of its spare pairs that an airline links at most"] = 2 / 3
    widening: Annotated[float, "Factor on the coverage until the routes have room"] = 1.1

    # Saving time
    halvings: Annotated[int, "Steps of the search for a slope"] = 20
    most_bases: Annotated[int, "Places in a list that may be bases, unless more are needed"] = 200
    base_margin: Annotated[int, "Bases that are needed, per route per airport"] = 4
    hopeless: Annotated[float, "Fall in the log of the pull beyond which no base is tried"] = 25.0

    def table(self) -> pd.DataFrame:
        """Each constant's value and meaning."""
        hints = get_type_hints(Rule, include_extras=True)
        meanings = [hints[name].__metadata__[0] for name in self._fields]
        return pd.DataFrame({"value": self, "meaning": meanings}, index=list(self._fields))


RULE = Rule()
