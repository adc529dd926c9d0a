import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.optimize import brentq

from lib import airlines, highways
from lib.flows import contagion, metapopulation
from lib.flows.contagion import outbreaks
from lib.flows.metapopulation import effective_distance, epidemic
from tests.oracles import spreading as oracle

# A triangle with a tail and a pair that two airlines fly; a separate pair; an airport alone.
EDGES = [(0, 0, 1), (0, 0, 2), (0, 1, 2), (0, 2, 3), (0, 4, 5), (1, 0, 1)]
PIECES = airlines.Multiplex(EDGES, pd.DataFrame(index=list("ABCDEFG")), weights=[5, 1, 2, 4, 3, 2])


def towns(population=(300, 100, 200, 50), **options):
    cities = pd.DataFrame({"name": list("ABCD"), "lon": [0, 1, 3, 4.0], "lat": [0, 1, 0, 0.0]})
    edges = [(0, 1), (0, 2), (1, 2), (2, 3)]
    return highways.HighwayNetwork(cities.assign(population=population), edges, **options)


@pytest.fixture(params=["one by one", "in batches"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(contagion, "LARGE", 2 if request.param == "one by one" else 0)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("transmission", [0, 1e-300, 0.03, 0.4, 0.9, 1])
@pytest.mark.parametrize(("network", "source"), [(PIECES, None), (PIECES, 3), (towns(), None)])
def test_outbreaks_have_the_exact_distribution(network, source, transmission):
    n, runs = network.n_places, 100_000
    shares = outbreaks(network, transmission=transmission, runs=runs, source=source, seed=1)
    exact = oracle.exact_sizes(network, transmission, range(n) if source is None else [source])
    seen = np.bincount((shares * n).round().astype(int), minlength=n + 1) / runs
    assert (abs(seen - exact) <= 4 * np.sqrt(abs(exact * (1 - exact)) / runs) + 1e-12).all()


@pytest.mark.usefixtures("either_way")
def test_one_outbreak_says_nothing_about_the_next():
    shares = outbreaks(towns(), transmission=0.2, runs=100_000, source="A", seed=1)
    assert abs(np.corrcoef(shares[1:], shares[:-1])[0, 1]) < 4 / np.sqrt(len(shares))


@pytest.mark.parametrize(
    ("network", "transmission"),
    [
        (airlines.load("us-2026"), 0.05),
        (airlines.load("us-2026"), 0.3),
        (highways.load("england"), 0.6),
    ],
)
def test_outbreaks_agree_with_a_plain_simulation(network, transmission):
    ours = outbreaks(network, transmission=transmission, runs=50_000, seed=1) * network.n_places
    theirs = oracle.stepped_sizes(oracle.graph_of(network), transmission, 3000, seed=1)
    assert stats.ks_2samp(ours.round(), theirs).pvalue > 0.01
    assert abs(ours.mean() - theirs.mean()) < 3 * stats.sem(theirs)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("runs", [1, 53, 54, 107])
def test_any_number_of_runs_and_a_network_without_links(runs):
    assert outbreaks(towns(), transmission=1, runs=runs).tolist() == [1] * runs
    apart = towns().with_edges(np.empty((0, 2), int))
    assert outbreaks(apart, transmission=1, runs=runs).tolist() == [0.25] * runs


def test_an_epidemic_agrees_with_a_chain_that_follows_each_person():
    roads, rng = towns(), np.random.default_rng(1)
    people = np.array([300, 100, 200, 50])
    shares = oracle.whereabouts(
        roads, people[roads.edges].prod(axis=1) / roads.lengths, people, 0.02
    )
    setting = {"source": "B", "cases": 3, "r0": 2, "infectious_days": 3, "travel": 0.02}
    ours = np.array([epidemic(roads, **setting, seed=rng).to_numpy().T[:3] for _ in range(500)])
    theirs = np.array([oracle.chain(shares, people, 1, 3, 2, 3, rng) for _ in range(500)])
    ours, theirs = (np.minimum(runs, 1e6).reshape(500, -1) for runs in (ours, theirs))
    assert stats.ks_2samp(ours, theirs, method="asymp").pvalue.min() > 0.01 / 12


def test_many_people_and_a_slow_disease_follow_the_differential_equations():
    air, people = PIECES.among("ABCD"), np.array([3, 1, 2, 4]) * 10**10
    setting = {"source": "D", "cases": 10**6, "infectious_days": 200, "population": people}
    ours = epidemic(air, **setting, seed=1)
    shares = oracle.whereabouts(air, air.weights, people, 0.005)
    peak, infected = oracle.ode(shares, people, 3, 10**6, 2.5, 200, until=8000)
    np.testing.assert_allclose(ours["peak"], peak, rtol=0.005)
    np.testing.assert_allclose(ours["infected"], infected, rtol=1e-4)


@pytest.mark.parametrize("r0", [1.5, 2.5, 8])
def test_the_final_size_is_kermack_and_mckendricks(r0):
    run = epidemic(airlines.load("us-2008"), source="JFK", r0=r0, cases=100, seed=1)
    expected = brentq(lambda z: 1 - np.exp(-r0 * z) - z, 0.01, 1)
    assert np.average(run["infected"], weights=run["population"]) == pytest.approx(expected, 1e-3)
    assert run["population"].mean() == pytest.approx(1e6, abs=1)
    assert (run["arrival"] <= run["peak"]).all()


@pytest.mark.parametrize(
    ("options", "reached"),
    [
        ({}, "ABCD"),
        ({"close": ["C"]}, "AB"),
        ({"close": "C"}, "AB"),
        ({"close": [0]}, "A"),
        ({"travel": 0}, "A"),
        ({"r0": 0}, "A"),
        ({"source": "G", "cases": 1}, "G"),
    ],
)
def test_a_place_that_is_never_reached_has_infinite_times(options, reached):
    run = epidemic(PIECES, **{"source": "A", **options}, seed=1)
    for column in (np.isfinite(run["arrival"]), np.isfinite(run["peak"]), run["infected"] > 0):
        assert "".join(run.index[column]) == reached


def test_a_closure_leaves_the_other_links_as_busy_as_they_were():
    people = np.full(7, 1000)
    before, after = (metapopulation._mixing(PIECES, people, 0.1, close) for close in ([], ["C"]))
    assert after[0, 1] == before[0, 1] == pytest.approx(0.1 * 7 * 7 / 34)
    np.testing.assert_allclose(after.sum(axis=1), 1)


def test_effective_distance_by_hand():
    to_c = 1 + np.log(8)  # the way through B is 1 + ln(8/7) + 1 + ln(9/2)
    expected = [0, 1 + np.log(8 / 7), to_c, to_c + 1 + np.log(7 / 4), *[np.inf] * 3]
    np.testing.assert_allclose(effective_distance(PIECES, source="A"), expected)
    unused = towns(None, weights=[1, 1, 1, 0])
    assert effective_distance(unused, source="A").tolist()[2:] == [1 + np.log(2), np.inf]


def test_effective_distance_agrees_with_networkx():
    air = airlines.load("us-2008")
    flights = nx.from_pandas_edgelist(air.routes, edge_attr="weight")
    total = dict(flights.degree(weight="weight"))
    expected = nx.single_source_dijkstra_path_length(
        flights, "ITO", weight=lambda u, _, link: 1 - np.log(link["weight"] / total[u])
    )
    assert effective_distance(air, source="ITO").to_dict() == pytest.approx(expected)


def test_a_seed_repeats_and_a_named_population_may_be_in_any_order():
    people = pd.Series([500, 400, 300, 200], list("DCBA"))
    runs = [
        epidemic(towns(), source="A", population=p, seed=1) for p in (people, people[::-1].values)
    ]
    pd.testing.assert_frame_equal(*runs)
    sizes = [outbreaks(PIECES, transmission=0.5, seed=seed).tolist() for seed in (1, 1, 2)]
    assert sizes[0] == sizes[1] != sizes[2]


def test_airports_with_populations_keep_them():
    air = airlines.Multiplex(EDGES, PIECES.airports.assign(population=np.arange(100, 107)))
    assert epidemic(air, source="A", seed=1)["population"].tolist() == list(range(100, 107))


NOWHERE = highways.HighwayNetwork(towns().cities.assign(lon=np.nan, lat=np.nan), towns().edges)


@pytest.mark.parametrize(
    ("network", "options", "message"),
    [
        (nx.path_graph(3), {}, "HighwayNetwork or a Multiplex"),
        (PIECES, {"source": "Z"}, "no place called 'Z'"),
        (PIECES, {"source": 7}, "row 7"),
        (PIECES, {"close": ["Z"]}, "no place called 'Z'"),
        (PIECES, {"r0": -1}, "r0 must be at least 0"),
        (PIECES, {"r0": np.nan}, "r0 must be a finite number"),
        (PIECES, {"infectious_days": 0.5}, "infectious_days must be from 1"),
        (PIECES, {"travel": 2}, "travel must be from 0 to 1"),
        (PIECES, {"cases": 0}, "cases must be a whole number"),
        (towns(), {"cases": 301}, "more than the 300 people of 'A'"),
        (towns(), {"travel": 1}, "would leave .* than live there"),
        (towns(), {"population": [1, 2]}, r"population has shape \(2,\)"),
        (towns(), {"population": [50, -1, 5, 5]}, "population is -1 for 'B'"),
        (towns(), {"population": [1e30, 5, 5, 5]}, "population of 'A' is not from 1"),
        (towns([50, np.nan, 5, 5]), {}, "no population for 'B'"),
        (towns([50, 0, 5, 5]), {}, "population of 'B' is not from 1"),
        (NOWHERE, {}, "Give the cities lon and lat"),
    ],
)
def test_epidemic_names_what_is_wrong(network, options, message):
    with pytest.raises(ValueError, match=message):
        epidemic(network, **{"source": "A", **options})


def test_an_epidemic_that_does_not_end_is_not_passed_off_as_over(monkeypatch):
    monkeypatch.setattr(metapopulation, "MAX_DAYS", 5)
    with pytest.raises(ValueError, match="not over after 5 days"):
        epidemic(PIECES, source="A", seed=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"transmission": 1.5}, "from 0 to 1"),
        ({"transmission": "0.1"}, "finite number"),
        ({"runs": 0}, "at least 1"),
        ({"runs": 10**12}, "too many"),
        ({"source": "Z"}, "no place called"),
    ],
)
def test_outbreaks_names_what_is_wrong(options, message):
    with pytest.raises(ValueError, match=message):
        outbreaks(PIECES, **{"transmission": 0.1, **options})


@pytest.mark.parametrize("options", [{}, {"close": ["C"]}, {"r0": 0.5}, {"travel": 0}])
def test_stopping_at_the_last_arrival_changes_no_day(options):
    for seed in range(5):
        whole = epidemic(PIECES, source="A", seed=seed, **options)
        early = epidemic(PIECES, source="A", seed=seed, arrival_only=True, **options)
        assert early.equals(whole[["arrival"]])
