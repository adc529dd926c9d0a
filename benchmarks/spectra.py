"""Spectra beside ``numpy.linalg.eigh`` on the padded matrix, and the memory that EATN takes.

Needs the airline paper's archives: run ``routebook fetch`` first. The peer takes a minute.
"""

import time

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.timing import peak_megabytes, seconds, side_by_side
from lib import airlines
from lib.airlines.spectra import spectrum, weighted_matrix
from tests.oracles.spectra import diagonalize

if __name__ == "__main__":
    air = airlines.load("usatn")
    matrix = weighted_matrix(air, seed=1).toarray()
    with threadpool_limits(1):
        start = time.process_time()
        values, lengths = diagonalize(matrix)
        peer = time.process_time() - start
    ours = seconds(lambda: spectrum(air, seed=1))
    side_by_side("usatn: eigenvalues and localisation lengths", ours, peer)
    found = spectrum(air, seed=1)
    print(f"Eigenvalues differ by at most {np.abs(found.eigenvalues - values).max():.1e}.")
    print(
        f"Lengths differ by at most {np.abs(found.localization_lengths / lengths - 1).max():.1e}."
    )
    peak = peak_megabytes("from lib import airlines; airlines.spectrum(airlines.load('eatn'))")
    print(f"eatn: {peak:.0f} MB at peak for the whole process.")
