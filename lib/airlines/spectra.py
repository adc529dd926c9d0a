"""The spectrum of a randomly weighted multiplex, beside the two limits of random matrix theory."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lib.airlines.multiplex import Multiplex
from lib.airlines.views import Copies
from lib.core.arguments import Seed, generator, number
from lib.core.labels import vocabulary

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from scipy.sparse import csr_array

ISOLATED_LENGTH = 2.07
"""The localisation length of a state on one row: N / exp(S) for a state of the GOE."""

POISSON_RATIO = 2 * np.log(2) - 1
"""The mean ratio of adjacent gaps between independent levels."""

GOE_RATIO = 0.5307
"""The same for large matrices of the Gaussian orthogonal ensemble (Atas et al., 2013)."""

vocabulary(
    {
        "rows": "Rows",
        "padding_share": "Share of padding",
        "mean_ratio": "Mean ratio",
        "unpadded_ratio": "Unpadded ratio",
        "mean_length": "Mean length",
        "matrices": "Matrices",
    }
)


@dataclass(frozen=True, eq=False, repr=False)
class Spectrum:
    """The eigenvalues of a symmetric matrix, and how far each eigenvector spreads."""

    eigenvalues: np.ndarray
    """In ascending order."""
    localization_lengths: np.ndarray
    """Eq. 5 for each eigenvalue's state, from 2.07 (on one row) to about the number of rows."""
    padding: np.ndarray
    """Which states belong to an airport in a layer that does not serve it."""

    @classmethod
    def of(cls, matrix: ArrayLike) -> Spectrum:
        """The spectrum of any dense, real, symmetric matrix."""
        given = np.asarray(matrix)
        square = given.ndim == 2 and given.shape[0] == given.shape[1] > 0
        if not (square and given.dtype.kind in "biuf" and np.isfinite(given).all()):
            raise ValueError(
                "The matrix must be a square array of finite real numbers. "
                "For a sparse one, pass matrix.toarray()."
            )
        if not np.allclose(given, given.T):
            raise ValueError("The matrix is not symmetric. Use (matrix + matrix.T) / 2.")
        return _diagonalize(given.astype(float, order="F"))

    def unpadded(self) -> Spectrum:
        """The spectrum of the same matrix without its padding; nothing is diagonalised again."""
        kept = ~self.padding
        return Spectrum(self.eigenvalues[kept], self.localization_lengths[kept], self.padding[kept])

    @property
    def central(self) -> slice:
        """The central half of the states, over which the statistics are taken."""
        quarter = len(self.eigenvalues) // 4
        return slice(quarter, len(self.eigenvalues) - quarter)

    @property
    def spacings(self) -> np.ndarray:
        """Each gap between central eigenvalues, over the mean gap (Eq. 3)."""
        gaps = np.diff(self.eigenvalues[self.central])
        return gaps / gaps.mean() if gaps.any() else gaps

    @property
    def ratios(self) -> np.ndarray:
        """The smaller of two adjacent gaps over the larger (Eq. 3); NaN if both are zero."""
        before, after = self.spacings[:-1], self.spacings[1:]
        with np.errstate(invalid="ignore"):
            return np.minimum(before, after) / np.maximum(before, after)

    @property
    def extended_lengths(self) -> np.ndarray:
        """The central localisation lengths outside the peak, which do not round to 2.07."""
        lengths = self.localization_lengths[self.central]
        return lengths[lengths > ISOLATED_LENGTH + 0.005]

    @property
    def mean_ratio(self) -> float:
        """The mean of ``ratios``; 0.386 for independent levels, 0.531 for the GOE."""
        return _mean(self.ratios)

    @property
    def mean_localization_length(self) -> float:
        """The mean of :attr:`extended_lengths`; NaN if every central state is in the peak."""
        return _mean(self.extended_lengths)

    def plot(self) -> Figure:
        """Draw the spectrum, the density of states, P(s), P(r) and P(localisation length)."""
        from lib.airlines.plots.spectra_plots import spectrum_panels

        return spectrum_panels({"real": [self]})

    def __repr__(self) -> str:
        return (
            f"<Spectrum: {len(self.eigenvalues):,} states ({self.padding.sum():,} of padding), "
            f"mean r {self.mean_ratio:.3f}>"
        )


def spectrum(
    air: Multiplex,
    *,
    seed: Seed = None,
    padded: bool = True,
    weighted: bool = True,
    max_gigabytes: float = 2.0,
) -> Spectrum:
    """The eigenvalues and localisation lengths of :func:`weighted_matrix`.

    A row of padding is coupled to no other, so its diagonal entry is an eigenvalue as it stands.
    Only the other rows are diagonalised.

    Parameters
    ----------
    air, seed, padded, weighted
        As for :func:`weighted_matrix`. The same arguments give that very matrix's spectrum.
    max_gigabytes
        The most memory to use. The default allows about 9,000 rows besides the padding; a larger
        multiplex is refused before any is taken. Time grows as the cube of that number.

    Examples
    --------
    >>> air = Multiplex([(0, 0, 1), (0, 0, 2), (1, 0, 1)], 3)
    >>> [len(spectrum(air, seed=1, padded=padded).eigenvalues) for padded in (True, False)]
    [6, 5]
    """
    copies, n_padding = _sizes(air, padded, weighted)
    rows = len(copies.layer)
    # LAPACK's divide and conquer works in the matrix and in two more of its size.
    _afford(24 * rows**2 + 48 * n_padding, max_gigabytes, rows, n_padding)
    rng = generator(seed)
    coupled = _diagonalize(_coupled(copies, weighted, rng).toarray(order="F"))
    values = np.concatenate([coupled.eigenvalues, _diagonal(n_padding, rng)])
    lengths = np.concatenate([coupled.localization_lengths, np.full(n_padding, ISOLATED_LENGTH)])
    order = np.argsort(values)
    return Spectrum(values[order], lengths[order], order >= rows)


def weighted_matrix(
    air: Multiplex,
    *,
    seed: Seed = None,
    padded: bool = True,
    weighted: bool = True,
    max_gigabytes: float = 2.0,
) -> csr_array:
    """The randomly weighted adjacency matrix of a multiplex, sparse; ``.toarray()`` fills it in.

    Rows run layer by layer through the airports that have a route. A route weighs N(0, 1), the
    copies of an airport in different layers are joined by 1, and the diagonal is N(0, variance 2).

    Parameters
    ----------
    air
        The multiplex.
    seed
        Draws the weights. The padding does not change those of the other rows.
    padded
        Whether an airport has a row even in the layers that do not serve it, as in the paper.
    weighted
        If false, routes weigh 1 and only the diagonal is random: the paper can be read either way.
    max_gigabytes
        The most memory to use.
    """
    from scipy.sparse import coo_array

    copies, n_padding = _sizes(air, padded, weighted)
    rows = len(copies.layer)
    entries = int((np.bincount(copies.airport) ** 2).sum()) + 2 * air.n_routes + n_padding
    _afford(80 * entries, max_gigabytes, rows, n_padding)
    rng = generator(seed)
    matrix = _coupled(copies, weighted, rng)
    if not padded:
        return matrix
    served, column = np.unique(copies.airport, return_inverse=True)
    place, size = copies.layer * len(served) + column, rows + n_padding
    absent, block = np.delete(np.arange(size), place), matrix.tocoo()
    values = np.concatenate([block.data, _diagonal(n_padding, rng)])
    where = [np.concatenate([place[axis], absent]) for axis in block.coords]
    return coo_array((values, tuple(where)), shape=(size, size)).tocsr()


def spectral_table(spectra: Iterable[Spectrum]) -> pd.DataFrame:
    """A row per padded spectrum: the figures of Tables 7 and 8, and what the padding hides."""
    return pd.DataFrame(
        {
            "rows": len(found.eigenvalues),
            "padding_share": found.padding.mean(),
            "mean_ratio": found.mean_ratio,
            "unpadded_ratio": found.unpadded().mean_ratio,
            "mean_length": found.mean_localization_length,
        }
        for found in spectra
    )


def _sizes(air: Multiplex, padded: bool, weighted: bool) -> tuple[Copies, int]:
    """The rows that are coupled to others, and the number of rows of padding."""
    if not isinstance(air, Multiplex):
        raise ValueError(
            "This takes a Multiplex: see airlines.load. For a matrix, use Spectrum.of."
        )
    for name, switch in (("padded", padded), ("weighted", weighted)):
        if not isinstance(switch, bool | np.bool_):
            raise ValueError(f"{name} must be True or False, not {switch!r}.")
    copies = air.copies()
    return copies, (air.sizes["n_airports"] * air.n_layers - len(copies.layer) if padded else 0)


def _afford(needed: int, max_gigabytes: float, rows: int, n_padding: int) -> None:
    if needed / 1e9 > number("max_gigabytes", max_gigabytes, low=0):
        raise ValueError(
            f"This multiplex is too large: its matrix has {rows:,} coupled rows and {n_padding:,} "
            f"of padding, and would need {needed / 1e9:,.2f} GB where {max_gigabytes:g} GB is "
            "allowed. Keep a region or fewer layers, or raise max_gigabytes."
        )


def _diagonal(rows: int, rng: np.random.Generator) -> np.ndarray:
    return rng.normal(scale=np.sqrt(2), size=rows)


def _coupled(copies: Copies, weighted: bool, rng: np.random.Generator) -> csr_array:
    """The matrix without padding: a row for each copy of an airport."""
    from scipy import sparse

    rows, (source, target) = len(copies.layer), copies.ends.T
    diagonal = _diagonal(rows, rng)
    weights = rng.normal(size=len(source)) if weighted else np.ones(len(source))
    routes = sparse.csr_array((weights, (source, target)), shape=(rows, rows))
    belongs = sparse.csr_array((np.ones(rows), (np.arange(rows), copies.airport)))
    matrix = routes + routes.T + belongs @ belongs.T  # 1 between copies of the same airport
    matrix.setdiag(diagonal)
    return matrix


def _diagonalize(matrix: np.ndarray) -> Spectrum:
    """Overwrites ``matrix``, which saves a copy if it is in Fortran order."""
    from scipy.linalg import eigh
    from scipy.special import entr

    values, states = eigh(matrix, driver="evd", overwrite_a=True, check_finite=False)
    entropy = entr(np.square(states, out=states), out=states).sum(axis=0)
    return Spectrum(values, ISOLATED_LENGTH * np.exp(entropy), np.zeros(len(values), dtype=bool))


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else np.nan
