"""The two searches, on made-up measurements whose best point is known."""

import numpy as np
import pandas as pd
import pytest

from lib import highways
from lib.core.arguments import Refusal
from lib.inference import searching
from lib.inference.trials import Objective, Trials


def bowl(centre, noise=0.0, refuses=lambda point, seed: False):
    """A log whose measurements are curved functions of the point, and real at ``centre``."""

    def means(point):
        return np.exp(point) + 0.5 * np.roll(point, 1) ** 2

    def replica(point, seed):
        luck = np.random.default_rng([seed, *np.rint(1e6 * point).astype(int)])
        return means(point) + noise * luck.standard_normal(len(point))

    def grow(points, seeds):
        return [
            Refusal("not there")
            if any(refuses(point, seed) for seed in own)
            else [replica(point, seed) for seed in own]
            for point, own in zip(points, seeds, strict=True)
        ]

    real = pd.Series(means(np.array(centre))).rename(str)
    objective = Objective("printed", highways.HighwayNetwork.family, list(real.index), {})
    return Trials("bowl", grow, real, objective, [])


def refine(trials, dimensions, replicas):
    return searching.refine(trials, dimensions, list(range(replicas)), np.random.default_rng(1))


def approach(trials, dimensions, seed=1, budget=400):
    start, rng = np.full(dimensions, 0.5), np.random.default_rng(seed)
    return searching.approach(trials, start, budget, list(range(8)), rng)


@pytest.mark.parametrize("centre", [(0.3,), (1.0,), (0.71, 0.04)])
def test_refinement_finds_the_bottom_of_a_bowl(centre):
    assert refine(bowl(centre), len(centre), 1).best == pytest.approx(centre, abs=0.01)


@pytest.mark.parametrize("seed", range(6))
def test_giving_up_on_bad_points_saves_replicas_and_changes_no_choice(seed, monkeypatch):
    centre = np.random.default_rng(seed).random(2)
    raced, thorough = bowl(centre, 0.1), bowl(centre, 0.1)
    best = refine(raced, 2, 60).best
    monkeypatch.setattr("lib.inference.trials.MARGIN", 1e9)
    assert (refine(thorough, 2, 60).best == best).all()
    spent = [sum(len(trial.grown) for trial in log.all) for log in (raced, thorough)]
    assert spent[1] == 60 * len(thorough.all) > 1.5 * spent[0]


def test_a_point_that_was_given_up_comes_back_if_the_leader_is_refused_later():
    trials = bowl((0.5,), 0.001, refuses=lambda point, seed: point[0] == 0.5 and seed == 20)
    (winner,) = searching.race(trials, [np.array([x]) for x in (0.1, 0.5, 0.6)], list(range(30)))
    assert winner.point == [0.6] and len(winner.grown) == 30


@pytest.mark.parametrize("centre", [(0.2, 0.9, 0.5, 0.4), (0, 1, 0), (0.1,) * 7])
@pytest.mark.parametrize(("noise", "within"), [(0, 0.02), (0.1, 0.06)])
def test_the_surface_leads_to_the_bottom_of_a_bowl(centre, noise, within):
    found = approach(bowl(centre, noise), len(centre))
    assert found.best == pytest.approx(centre, abs=within)


def test_the_surface_stops_where_the_model_refuses():
    trials = bowl((0.9, 0.5, 0.5), 0.02, refuses=lambda point, seed: point[0] > 0.7)
    assert 0.6 < approach(trials, 3).best[0] <= 0.7


def test_the_surface_finds_a_corner_in_which_alone_the_model_works():
    trials = bowl((0.05, 0.5, 0.5), 0.02, refuses=lambda point, seed: point[0] > 0.1)
    assert approach(trials, 3).best == pytest.approx((0.05, 0.5, 0.5), abs=0.08)
    with pytest.raises(Refusal, match=r"bowl refuses every point.*not there"):
        approach(bowl((0.5,) * 3, refuses=lambda point, seed: True), 3)


def test_the_luck_of_a_surface_is_how_much_other_seeds_move_its_result():
    exact = bowl((0.3, 0.6, 0.7))
    found = [approach(bowl((0.3, 0.6, 0.7), 0.3), 3, seed) for seed in range(20)]
    reached = [trial.rows[0] for trial in exact.add([one.best for one in found], [[0]] * 20)]
    told = np.mean([np.sqrt((one.luck**2).mean()) for one in found])
    assert 0.7 < told / np.std(reached, axis=0).mean() < 1.6
