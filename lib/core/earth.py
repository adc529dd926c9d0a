"""Positions and distances on a spherical Earth."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

RADIUS_KM = 6371.0088


def unit_vectors(lon: ArrayLike, lat: ArrayLike) -> np.ndarray:
    """Points on the unit sphere, one row (x, y, z) for each position in degrees."""
    lon, lat = np.radians(lon), np.radians(lat)
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)


def arc_km(chord: np.ndarray) -> np.ndarray:
    """Great-circle length over a straight chord between two unit vectors."""
    return 2 * RADIUS_KM * np.arcsin(np.minimum(chord / 2, 1.0))


def km_between(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Great-circle lengths between unit vectors, exact also at opposite ends of the globe."""
    apart, along = (np.sqrt(np.einsum("...i,...i", v, v)) for v in (first - second, first + second))
    return 2 * RADIUS_KM * np.arctan2(apart, along)


def great_circle_km(
    lon1: ArrayLike, lat1: ArrayLike, lon2: ArrayLike, lat2: ArrayLike
) -> np.ndarray:
    """Distance between positions in degrees; the arguments broadcast."""
    return km_between(unit_vectors(lon1, lat1), unit_vectors(lon2, lat2))


def centre(lon: ArrayLike, lat: ArrayLike) -> tuple[float, float]:
    """Longitude and latitude of the middle of some positions, also across the date line."""
    x, y, z = np.nanmean(unit_vectors(lon, lat), axis=0)
    return float(np.degrees(np.arctan2(y, x))), float(np.degrees(np.arctan2(z, np.hypot(x, y))))


def check_degrees(places: pd.DataFrame, label: str) -> None:
    """Refuse the first row whose ``lon`` or ``lat`` cannot be degrees. Unknown ones pass."""
    for column, word, limit in (("lat", "latitude", 90), ("lon", "longitude", 180)):
        outside = places[column][places[column].abs() > limit]
        if len(outside):
            value = outside.iloc[0]
            cure = "Are lat and lon swapped?" if abs(value) <= 180 else "Give positions in degrees."
            raise ValueError(
                f"{label}, row {outside.index[0]}: {word} {value:g} is outside "
                f"-{limit}..{limit}. {cure}"
            )
