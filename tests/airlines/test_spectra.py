import tracemalloc

import numpy as np
import pytest
from scipy.integrate import quad

from lib import airlines
from lib.airlines import random_matrices, spectra
from lib.airlines.multiplex import Multiplex
from lib.airlines.spectra import Spectrum, spectral_table, spectrum, weighted_matrix
from tests.oracles import spectra as oracle


def scattered(seed, n=14, layers=4, routes=9):
    rng = np.random.default_rng(seed)
    edges = {
        (layer, *sorted(rng.choice(n, 2, replace=False)))
        for layer in range(layers)
        for _ in range(routes)
    }
    return Multiplex(sorted(edges), n + 1)  # the last airport has no route


@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize("padded", [True, False])
def test_spectrum_matches_dense_diagonalisation(padded, weighted):
    for seed in range(12):
        air = scattered(seed, layers=1 + seed % 5)
        options = {"seed": seed, "padded": padded, "weighted": weighted}
        values, lengths = oracle.diagonalize(weighted_matrix(air, **options).toarray())
        found = spectrum(air, **options)
        np.testing.assert_allclose(found.eigenvalues, values, atol=1e-11)
        np.testing.assert_allclose(found.localization_lengths, lengths, rtol=1e-8)


def test_the_matrix_has_the_papers_blocks():
    for seed in range(5):
        air = scattered(seed)
        matrix, kind = weighted_matrix(air, seed=seed).toarray(), oracle.pattern(air)
        assert np.array_equal(matrix, matrix.T)
        assert np.array_equal(matrix != 0, (kind != "") | np.eye(len(kind), dtype=bool))
        assert (matrix[kind == "copy"] == 1).all()
        present = (kind != "").any(axis=0)
        small = weighted_matrix(air, seed=seed, padded=False).toarray()
        assert np.array_equal(small, matrix[present][:, present])
        assert (weighted_matrix(air, weighted=False).toarray()[kind != ""] == 1).all()


def test_the_weights_have_the_papers_variances():
    air = airlines.load("us-2014")
    matrix = weighted_matrix(air, seed=1).tocoo()
    routes = matrix.data[(matrix.row < matrix.col) & (matrix.data != 1)]
    assert len(routes) == air.n_routes
    assert (routes.mean(), routes.var()) == pytest.approx((0, 1), abs=0.07)
    coupled = np.bincount(matrix.row) > 1
    for rows in (coupled, ~coupled):
        diagonal = matrix.diagonal()[rows]
        assert (diagonal.mean(), diagonal.var()) == pytest.approx((0, 2), abs=0.25)


def test_dropping_the_padding_gives_the_unpadded_spectrum():
    air = scattered(2)
    padded, bare = spectrum(air, seed=5), spectrum(air, seed=5, padded=False)
    assert np.array_equal(padded.unpadded().eigenvalues, bare.eigenvalues)
    assert np.array_equal(padded.unpadded().localization_lengths, bare.localization_lengths)
    row = spectral_table([padded]).iloc[0]
    assert row["unpadded_ratio"] == bare.mean_ratio
    assert row["rows"] * (1 - row["padding_share"]) == pytest.approx(len(bare.eigenvalues))


def test_a_diagonal_matrix_is_the_poisson_limit():
    rng = np.random.default_rng(1)
    found = [Spectrum.of(np.diag(rng.normal(size=400))) for _ in range(20)]
    assert np.mean([one.mean_ratio for one in found]) == pytest.approx(0.3863, abs=0.015)
    spacings = np.concatenate([one.spacings for one in found])
    assert np.mean(spacings < 0.5) == pytest.approx(1 - np.exp(-0.5), abs=0.025)
    np.testing.assert_allclose(found[0].localization_lengths, 2.07)
    assert np.isnan(found[0].mean_localization_length)


def test_a_complete_layer_is_the_goe_limit():
    air = Multiplex([(0, u, v) for u in range(300) for v in range(u)], 300)
    found = [spectrum(air, seed=seed) for seed in range(20)]
    assert np.mean([one.mean_ratio for one in found]) == pytest.approx(0.5307, abs=0.015)
    spacings = np.concatenate([one.spacings for one in found])
    assert np.mean(spacings < 0.5) == pytest.approx(1 - np.exp(-np.pi / 16), abs=0.025)
    assert found[0].mean_localization_length == pytest.approx(300, rel=0.02)


def test_statistics_of_a_worked_example():
    values = np.array([-50, -20, 0, 1, 4, 6, 30, 90.0])
    found = Spectrum(values, np.array([9, 9, 2.07, 4, 2.07, 8, 9, 9]), np.zeros(8, bool))
    np.testing.assert_allclose(found.spacings, [0.5, 1.5, 1])
    np.testing.assert_allclose(found.ratios, [1 / 3, 2 / 3])
    assert found.mean_localization_length == 6


def test_too_few_or_equal_levels_have_no_mean_ratio():
    assert np.isnan(spectrum(Multiplex([(0, 0, 1)], 2), seed=1).mean_ratio)
    assert np.isnan(Spectrum.of(np.eye(8)).mean_ratio)


@pytest.mark.parametrize(
    ("density", "top", "mean"),
    [
        (random_matrices.poisson_spacings, np.inf, 1),
        (random_matrices.goe_spacings, np.inf, 1),
        (random_matrices.poisson_ratios, 1, spectra.POISSON_RATIO),
        (random_matrices.goe_ratios, 1, 4 - 2 * np.sqrt(3)),
    ],
)
def test_reference_curves_are_densities_with_the_known_means(density, top, mean):
    assert quad(density, 0, top)[0] == pytest.approx(1)
    assert quad(lambda x: x * density(x), 0, top)[0] == pytest.approx(mean)


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_a_large_multiplex_is_refused_before_memory_is_taken():
    air = Multiplex([(layer, 0, u) for layer in range(10) for u in range(1, 2000)], 2000)

    def refused():
        with pytest.raises(ValueError, match=r"20,000 coupled rows.*9\.60 GB.*max_gigabytes"):
            spectrum(air)

    assert peak_bytes(refused) < 5e6


def test_padding_alone_can_be_too_large():
    air = Multiplex([(k, 2 * k, 2 * k + 1) for k in range(4000)], 8000)
    for function in (spectrum, weighted_matrix):
        with pytest.raises(ValueError, match="31,992,000 of padding"):
            function(air)


@pytest.mark.parametrize("function", [spectrum, weighted_matrix])
@pytest.mark.parametrize("shape", [(300, 3, 400), (3000, 150, 1), (6, 150, 3)])
def test_the_stated_need_covers_what_is_used(function, shape):
    air = scattered(1, *shape)
    function(scattered(1))  # imports
    used = peak_bytes(lambda: function(air, seed=1))
    with pytest.raises(ValueError, match="too large"):
        function(air, max_gigabytes=0.9 * used / 1e9)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: spectrum(np.eye(3)), "Spectrum.of"),
        (lambda: spectrum(scattered(1), padded="no"), "True or False"),
        (lambda: spectrum(scattered(1), max_gigabytes=np.nan), "finite"),
        (lambda: Spectrum.of([[0, 1], [2, 0]]), "not symmetric"),
        (lambda: Spectrum.of([[np.nan]]), "finite"),
        (lambda: Spectrum.of(weighted_matrix(scattered(1))), "toarray"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_callers_matrix_is_left_alone():
    matrix = np.asfortranarray([[2.0, 1.0], [1.0, 2.0]])
    np.testing.assert_allclose(Spectrum.of(matrix).eigenvalues, [1, 3])
    assert matrix.tolist() == [[2, 1], [1, 2]]
