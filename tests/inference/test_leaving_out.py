"""A comparison goes on without the models that refuse the network."""

import pandas as pd
import pytest

from lib import highways, inference
from lib.inference.comparing import narrowed

ROADS = highways.load("portugal")
QUICK = {"replicas": 20, "search_replicas": 2, "seed": 1}


def test_a_model_that_refuses_is_left_out_with_its_reason():
    def fussy(network, *, seed=None):
        raise inference.Refusal("It wants a coast.")

    verdict = inference.compare(ROADS, ["waxman", fussy], **QUICK)
    assert list(verdict.fits) == list(verdict.table.index) == ["waxman"]
    assert verdict.table.attrs["refused"] == {"fussy": "It wants a coast."}
    with pytest.raises(inference.Refusal, match="coast"):
        inference.compare(ROADS, [fussy], **QUICK)


def test_a_models_bug_still_stops_the_comparison():
    def broken(network, *, seed=None):
        raise ValueError("a bug")

    with pytest.raises(ValueError, match="a bug"):
        inference.compare(ROADS, ["waxman", broken], **QUICK)


def test_a_narrowed_verdict_is_that_of_a_smaller_comparison():
    two = ["waxman", "gpn"]
    part = narrowed(inference.compare(ROADS, **QUICK), two)
    alone = inference.compare(ROADS, two, **QUICK)
    pd.testing.assert_frame_equal(part.table, alone.table)
    assert repr(part) == repr(alone)
