"""The market model's constants, in one record."""

from typing import Annotated, NamedTuple, get_type_hints

import pandas as pd


class Rule(NamedTuple):
    """What no fit touches. It was set once, on the design networks of ``lib.airlines.splits``."""

    # Choosing airports
    reach: Annotated[float, "Distance at which nearness is a half, on a map of side 1"] = 0.15
    home_power: Annotated[int, "Power of nearness to its centre in an airline's wishes"] = 2
    first_power: Annotated[int, "Power of an airline's size when airports are first dealt"] = 8
    last_resort: Annotated[float, "Factor on a regional airline's chance in that deal"] = 1e-9
    regional_above: Annotated[float, "Share of remote airports from which that applies"] = 0.5

    # Listing them
    list_power: Annotated[float, "Power of an airport's size in its chance to lead a list"] = 0.4
    crowding: Annotated[float, "Fall in the log of that chance per share of all routes"] = 14.0

    # Choosing routes
    hub_floor: Annotated[float, "Added to the spare routes per airport, to count hubs"] = 0.12
    hub_power: Annotated[float, "Power of that sum in the number of hubs"] = 1.36
    rank_offset: Annotated[float, "Taken off a base's place in the list, in its pull"] = 0.5
    pull_power: Annotated[float, "How sharply the pull ends after the hubs"] = 1.2
    regional_power: Annotated[float, "Power by which a regional airline's pull falls"] = 0.8
    spoke_power: Annotated[float, "Power of the spoke's size in a route's weight"] = 0.6
    nearness_power: Annotated[float, "Power of nearness in it; twice this if regional"] = 1.4
    loyalty: Annotated[float, "Log of the factor on the routes of a partner's senior"] = 8.0

    # The airlines' sizes
    least_slope: Annotated[float, "Least power of an airline's size in its spare routes"] = 0.5
    most_slope: Annotated[float, "Steepest fall in airlines' airports or routes"] = 16.0
    fullest: Annotated[float, "Share of its spare pairs that an airline links at most"] = 2 / 3
    widening: Annotated[float, "Factor on the coverage until the routes have room"] = 1.1

    # Saving time
    halvings: Annotated[int, "Steps of the search for a slope"] = 20
    most_bases: Annotated[int, "Places in a list that may be bases, unless more are needed"] = 200
    base_margin: Annotated[int, "Bases that are needed, per route per airport"] = 4
    hopeless: Annotated[float, "Fall in the log of the pull beyond which no base is tried"] = 20.0

    def table(self) -> pd.DataFrame:
        """Each constant's value and meaning."""
        hints = get_type_hints(Rule, include_extras=True)
        meanings = [hints[name].__metadata__[0] for name in self._fields]
        return pd.DataFrame({"value": self, "meaning": meanings}, index=list(self._fields))


RULE = Rule()
