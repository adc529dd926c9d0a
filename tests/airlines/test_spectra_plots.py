import matplotlib.pyplot as plt
import numpy as np
import pytest

from lib import airlines


def test_the_panels_show_the_spectrum_and_true_densities():
    found = airlines.spectrum(airlines.stargen(40, 120, 4, seed=1), seed=1)
    figure = found.plot()
    np.testing.assert_array_equal(figure.axes[0].lines[0].get_ydata(), found.eigenvalues)
    for ax, share in zip(figure.axes[2:], [np.mean(found.spacings <= 4), 1, 1], strict=True):
        heights, edges, _ = ax.patches[0].get_data()
        assert heights @ np.diff(edges) == pytest.approx(share)
    plt.close(figure)


def test_the_smallest_multiplex_can_be_drawn():
    figure = airlines.spectrum(airlines.Multiplex([(0, 0, 1)], 2), seed=1).plot()
    figure.canvas.draw()
    assert not figure.axes[3].patches[0].get_data().values.any()  # two levels have no ratio
    plt.close(figure)
