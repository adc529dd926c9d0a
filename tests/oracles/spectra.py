"""Spectra the slow way: the whole matrix, padding and all, through NumPy."""

import numpy as np


def diagonalize(matrix):
    """Eigenvalues and localisation lengths, by Eq. 5 as it is printed."""
    values, vectors = np.linalg.eigh(matrix)
    n, squares = len(values), vectors**2
    entropy = -(squares * np.log(np.where(squares > 0, squares, 1))).sum(axis=0)
    return values, n * np.exp(entropy - np.log(n / 2.07))


def pattern(air):
    """The padded matrix off its diagonal: "route", "copy" or "" in each entry."""
    routes = set(air.routes.itertuples(index=False, name=None))
    routes |= {(layer, v, u) for layer, u, v in routes}
    present = {(layer, u) for layer, u, _ in routes}
    served = [u for u in air.airports.index if any((name, u) in present for name in air.layers)]
    rows = [(layer, u) for layer in air.layers for u in served]

    def entry(a, b):
        if a[0] == b[0]:
            return "route" if (*a, b[1]) in routes else ""
        return "copy" if a[1] == b[1] and {a, b} <= present else ""

    return np.array([[entry(a, b) for b in rows] for a in rows])
