import pandas as pd
import pytest

from lib import airlines, benchmark
from lib.airlines.datasets import FOLDER, carriers
from lib.core import downloads


def load(name):
    if name not in airlines.available():
        pytest.skip(f"{name} has not been fetched")
    return airlines.load(name)


@pytest.mark.parametrize(
    ("name", "sizes", "unplaced"),
    [
        ("us-2014", (420, 4388, 14), 0),
        ("us-2026", (352, 4591, 12), 0),
        ("us-2001", (227, 1669, 1), 0),
        ("us-2008", (300, 2387, 1), 0),
        ("world", (3425, 34858, 568), 163),
        ("eatn", (417, 3588, 37), 2),
        ("usatn", (436, 4483, 14), 0),
        ("europe", (403, 5253, 51), 0),
        ("russia", (102, 396, 11), 0),
        ("canada", (150, 373, 11), 0),
        ("japan", (54, 158, 3), 0),
        ("southeast-asia", (160, 720, 17), 0),
        ("china", (175, 2828, 21), 0),
        ("india", (66, 383, 5), 0),
        ("middle-east", (132, 586, 12), 0),
        ("mexico", (52, 207, 4), 0),
        ("south-america", (250, 869, 14), 0),
        ("africa", (172, 418, 10), 0),
        ("oceania", (194, 481, 12), 0),
    ],
)
def test_sizes_positions_and_accounting(name, sizes, unplaced):
    air = load(name)
    assert (air.n_airports, air.n_routes, air.n_layers) == tuple(air.sizes.values()) == sizes
    assert air.airports["lon"].isna().sum() == unplaced
    fates = air.accounting
    assert fates.pop("read") == sum(fates.values())


@pytest.mark.parametrize(
    "name", ["us-2001", "us-2008", "us-2010", "us-2014", "us-2026", "usatn", "world"]
)
def test_atlanta_is_where_it_should_be(name):
    atlanta = load(name).airports.loc["ATL"]
    assert (atlanta["lon"], atlanta["lat"]) == pytest.approx((-84.43, 33.64), abs=0.02)


def test_eatn_has_numbers_and_no_names():
    air = load("eatn")
    assert all(name.isdigit() for name in (*air.layers, *air.airports.index))
    assert list(air.airports) == ["lon", "lat"]


@pytest.mark.parametrize(
    ("name", "means"), [("eatn", (54.97, 96.97, 3.54)), ("usatn", (104.0, 320.2, 3.18))]
)
def test_table_3(name, means):
    fits = airlines.fit_distributions(load(name))
    assert (fits["shift"] + fits["scale"]).tolist() == pytest.approx(means, rel=2e-3)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="us-2014, us-2026, eatn, usatn"):
        airlines.load("atlantis")


def test_no_held_out_region_shares_a_route_with_a_design_network():
    def pairs(split):
        names = airlines.catalog().query(f"split == {split!r}").index
        routes = [load(name).routes[["source", "target"]].to_numpy() for name in names]
        return {frozenset(pair) for table in routes for pair in table}

    assert pairs("held-out").isdisjoint(pairs("design"))


@pytest.mark.parametrize(("name", "millions"), [("us-2001", 3), ("us-2008", 7), ("us-2010", 52.5)])
def test_weights_add_up_to_the_sources_traffic(name, millions):
    assert load(name).weights.sum() == pytest.approx(millions * 1e6, rel=2e-3)


@pytest.mark.filterwarnings("ignore:Missing constructor")
def test_positions_of_2010_agree_with_the_sources_own_distances():
    import rdata

    air = load("us-2010")
    assert (air.n_airports, air.n_layers, air.airports["lon"].isna().sum()) == (755, 118, 9)
    graph = rdata.read_rda(downloads.folder() / "USairports.rda")["USairports"]
    ends = [graph[8][2]["name"][graph[k].astype(int)] for k in (2, 3)]
    miles = dict(zip(map(frozenset, zip(*ends, strict=True)), graph[8][3]["Distance"], strict=True))
    listed = [miles[frozenset(pair)] for pair in air.routes[["source", "target"]].to_numpy()]
    assert (pd.Series(listed) - air.lengths / 1.609344).abs().max() < 30


@pytest.mark.parametrize(
    ("name", "layer", "called", "feeds"),
    [
        ("us-2014", "WN", "Southwest Airlines", ""),
        ("usatn", "FL", "AirTran Airways", ""),
        ("us-2026", "OH", "PSA Airlines", "American"),
        ("us-2010", "Horizon Air", "Horizon Air", "Alaska"),
        ("europe", "FR", "Ryanair", ""),
        ("world", "QF", "Qantas", ""),
        ("eatn", "1", "1", ""),
    ],
)
def test_airlines_have_names(name, layer, called, feeds):
    layers, table = load(name).layers, carriers(name)
    assert tuple(table.index) == layers
    assert table.loc[layer].tolist() == [called, feeds]


@pytest.mark.parametrize("name", ["us-2010", "us-2014", "us-2026"])
def test_the_list_of_carriers_matches_the_layers(name):
    known = pd.read_csv(FOLDER / "carriers.csv").query("network == @name")
    layers = set(load(name).layers)
    assert set(known["layer"]) < layers if name == "us-2010" else set(known["layer"]) == layers


def test_networks_for_flows_stay_out_of_the_benchmark():
    extra = {"us-2001", "us-2008", "us-2010", "world"}
    assert set(airlines.catalog(everything=True).index) - set(airlines.catalog().index) == extra
    assert extra.isdisjoint(benchmark.catalog().loc["airlines"].index)
