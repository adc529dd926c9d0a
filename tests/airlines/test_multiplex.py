import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from lib import airlines
from lib.airlines import Multiplex


def routes(*rows):
    return pd.DataFrame(list(rows), columns=["layer", "source", "target"])


def test_identifiers_stay_text_and_every_row_is_accounted_for():
    air = Multiplex.from_routes(
        routes(
            ("NA", "007", "7"),
            ("NA", "7", "007"),
            ("NA", "007", "7"),
            ("X", "NAN", "7"),
            ("loops only", "Z", "Z"),
        ),
        accounting={"read": 7, "left out: cargo": 2},
    )
    assert air.routes.to_numpy().tolist() == [["NA", "7", "007"], ["X", "7", "NAN"]]
    assert list(air.airports.index) == ["7", "007", "NAN", "Z"]
    assert air.sizes == {"n_airports": 3, "n_routes": 2, "n_layers": 2}
    assert air.accounting == {
        "read": 7,
        "kept": 2,
        "left out: cargo": 2,
        "merged as repeats or return legs": 2,
        "left out: both ends the same": 1,
    }


def test_numbers_name_the_same_airport_whatever_their_type():
    air = Multiplex.from_routes(pd.DataFrame({"source": [1, 2], "target": [2.0, 10.0]}))
    assert list(air.airports.index) == ["1", "2", "10"]
    assert air.n_layers == 1


def test_the_order_and_direction_of_rows_do_not_matter():
    air = airlines.load("us-2026")
    shuffled = air.routes.sample(frac=1, random_state=0)
    shuffled = shuffled.rename(columns={"source": "target", "target": "source"})
    again = Multiplex.from_routes(shuffled, air.airports[::-1])
    assert again == air
    assert again.routes.equals(air.routes)


def test_equality_goes_by_names_and_not_positions():
    def named(edges, ids, layers, **columns):
        return Multiplex(edges, pd.DataFrame(columns, index=list(ids)), layers)

    first = named([(0, 0, 1), (1, 1, 2)], "ABC", "xy")
    second = named([(1, 2, 1), (0, 1, 0)], "CBA", "yx")
    assert first == second
    assert hash(first) == hash(second)
    assert first != named([(0, 0, 1), (1, 1, 2)], "ABC", "yx")
    assert first != named([(0, 0, 1), (1, 1, 2)], "ABC", "xy", seats=[1, 2, 3])


def test_airports_keep_their_columns_and_need_no_routes():
    table = pd.DataFrame({"airport": ["A", "U"], "lon": [1, 2], "lat": [3, 4], "city": ["a", "u"]})
    air = Multiplex.from_routes(routes(("x", "A", "B")), table)
    assert air.located
    assert air.degrees.tolist() == [1, 1, 0]
    assert air.airports.loc["U"].to_dict() == {"lon": 2, "lat": 4, "city": "u"}
    assert air.airports.loc["B"].isna().all()


def test_a_multiplex_cannot_be_changed():
    edges = np.array([(0, 0, 1), (0, 1, 2)])
    table = pd.DataFrame({"lon": [0.0, 1, 2], "lat": 0.0})
    air = Multiplex(edges, table)
    before = pickle.loads(pickle.dumps(air))
    edges[0, 2], table.iloc[0, 0] = 2, 50
    given_routes, given_airports = air.routes, air.airports
    given_routes.iloc[0, 1], given_airports.iloc[0, 0] = "2", 50
    with pytest.raises(ValueError, match="read-only"):
        air.edges[0, 0] = 1
    with pytest.raises(AttributeError):
        air.name = "other"
    assert air == before


@pytest.mark.parametrize("air", [airlines.load("us-2014"), airlines.angel(30, 70, 3, seed=1)])
def test_networkx_round_trip(air):
    graph = air.to_networkx()
    assert graph.number_of_edges() == air.n_routes
    assert [degree for _, degree in graph.degree] == air.degrees.tolist()
    assert Multiplex.from_networkx(graph) == air


def test_a_plain_graph_is_one_layer():
    air = Multiplex.from_networkx(nx.grid_2d_graph(3, 3))
    assert air.sizes == {"n_airports": 9, "n_routes": 12, "n_layers": 1}


def test_copies_pairs_and_single_layers():
    air = Multiplex([(1, 3, 0), (0, 0, 1), (0, 0, 3)], 4, ["a", "b"])
    copies = air.copies()
    assert np.column_stack(copies[:3]).tolist() == [
        [0, 0, 2],
        [0, 1, 1],
        [0, 3, 1],
        [1, 0, 1],
        [1, 3, 1],
    ]
    assert (copies.airport[copies.ends] == air.edges[:, 1:]).all()
    assert [part.tolist() for part in air.pairs()] == [[[0, 1], [0, 3]], [1, 2]]
    assert air.layer("b").routes.to_numpy().tolist() == [["b", "0", "3"]]


def placed(**columns):
    return Multiplex.from_routes(routes(("x", "A", "B")), pd.DataFrame(columns, index=["A"]))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Multiplex([], 3), "no routes"),
        (lambda: Multiplex([(0, 1)], 3), "three integers"),
        (lambda: Multiplex([(0, 0, 3)], 3), "out of range"),
        (lambda: Multiplex([(0, -1, 1)], 3), "out of range"),
        (lambda: Multiplex([(0, 1, 1)], 3), "linked to itself"),
        (lambda: Multiplex([(0, 0, 1), (0, 1, 0)], 3), "repeats row 0"),
        (lambda: Multiplex([(1, 0, 1)], 3), "Layer 0 has no routes"),
        (lambda: Multiplex([(0, 0, 1), (1, 0, 1)], 3, "aa"), "listed twice"),
        (lambda: Multiplex([(0, 0, 1)], 10**9), "too many"),
        (lambda: Multiplex([(10**9, 0, 1)], 3), "too many"),
        (lambda: Multiplex([(0, 0, 1)], 2, xy=[(0, 0)]), "one pair for each"),
        (lambda: Multiplex([(0, 0, 1)], 2).layer("x"), "no layer 'x'"),
        (lambda: Multiplex.from_routes(routes()), "no routes"),
        (lambda: Multiplex.from_routes(routes(("x", "A", "A"))), "no routes"),
        (lambda: Multiplex.from_routes(routes(("x", "A", None))), "target is empty in row 0"),
        (lambda: Multiplex.from_routes(routes((" ", "A", "B"))), "layer is empty"),
        (lambda: Multiplex.from_routes(routes().rename(columns={"layer": "airline"})), "airline"),
        (lambda: placed(lon=[10], lat=[151.2]), "swapped"),
        (lambda: placed(lon=[10]), "only one of"),
        (lambda: placed(lon=["east"], lat=[1]), "cannot be a lon"),
    ],
)
def test_bad_input_is_refused_with_its_cause(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_weights_are_summed_over_repeats_and_both_directions():
    rows = [("Y", "B", "C", 1), ("X", "B", "A", 5), ("X", "A", "B", 2.5), ("X", "C", "C", 9)]
    frame = pd.DataFrame(rows, columns=["layer", "source", "target", "weight"])
    air = Multiplex.from_routes(frame)
    assert air.routes.to_numpy().tolist() == [["X", "A", "B", 7.5], ["Y", "B", "C", 1]]
    assert air.layer("Y").weights.tolist() == air.among(["B", "C"]).weights.tolist() == [1]
    assert air.with_edges(air.edges).weights is None
    assert Multiplex.from_networkx(air.to_networkx()) == air != air.with_edges(air.edges)
    assert Multiplex.from_routes(frame.drop(columns="layer")).weights.tolist() == [7.5, 1]
    assert Multiplex([(0, 2, 1), (0, 0, 1)], 3, weights=[4, 6]).weights.tolist() == [6, 4]
    for wrong in (-1, None, "many"):
        with pytest.raises(ValueError, match="cannot be a weight"):
            Multiplex.from_routes(frame.assign(weight=wrong))
