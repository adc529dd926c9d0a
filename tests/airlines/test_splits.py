"""The split between design and held-out networks, and the cutting of parts."""

import pytest

from lib import airlines
from tests.airlines import design


def test_a_part_keeps_the_routes_inside_it_and_drops_small_layers():
    air = airlines.load("us-2014")
    lon, inside = air.airports["lon"], {}
    for layer, *ends in air.routes.to_numpy().tolist():
        if all(lon[end] < -117 for end in ends):
            inside.setdefault(layer, set()).add(frozenset(ends))
    west = design.part(air, where="lon < -117")
    kept = {k: set(map(frozenset, r.to_numpy()[:, 1:])) for k, r in west.routes.groupby("layer")}
    assert kept == {k: routes for k, routes in inside.items() if len(routes) >= 15} != inside
    assert west.degrees.all()


def test_parts_by_layer_and_by_degree():
    air = airlines.load("us-2014")
    assert design.part(air, layers=["DL", "WN"]).layers == ("DL", "WN")
    degree = dict(zip(air.airports.index, air.degrees, strict=True))
    busy = design.part(air, busiest=20).airports.index
    assert min(degree[name] for name in busy) == sorted(degree.values())[-20]
    with pytest.raises(ValueError, match="No layer is left"):
        design.part(air, busiest=3)


def test_design_networks_come_from_the_design_split_alone():
    if not {"eatn", "europe"} <= set(airlines.available()):
        pytest.skip("needs the authors' EATN archive and the regions")
    networks = design.design_networks()
    assert len(networks) == 34
    assert set(airlines.catalog()["split"][[air.name for air in networks.values()]]) == {"design"}
