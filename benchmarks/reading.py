"""Reading 500,000 rows beside ``pandas.read_csv`` alone."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import peak_megabytes, seconds, side_by_side
from lib import airlines

ROWS, AIRPORTS, AIRLINES = 500_000, 3_400, 570


def tables(rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    """From the wide table that favours us to the narrow one of numbers that favours pandas."""
    numbers = pd.DataFrame(rng.integers([AIRLINES, AIRPORTS, AIRPORTS], size=(ROWS, 3)))
    numbers.columns = ["carrier", "origin", "dest"]
    codes = numbers.map(lambda k: np.base_repr(k + 13_000, 36))
    repeated = codes.iloc[rng.integers(60_000, size=ROWS)].reset_index(drop=True)
    traffic = pd.DataFrame(rng.integers(50_000, size=(ROWS, 32))).add_prefix("count ")
    words = {f"text {k}": repeated["origin"] + " City, State" for k in range(8)}
    return {
        "43 columns as in T-100, 60,000 routes": repeated.join(traffic).assign(**words),
        "3 columns of codes, 60,000 routes": repeated,
        "3 columns of codes, all routes different": codes,
        "3 columns of numbers, all routes different": numbers,
    }


def main() -> None:
    print("| Table | airlines.read | pandas.read_csv | Speed over pandas' |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for place, (name, table) in enumerate(tables(np.random.default_rng(1)).items()):
            path = Path(folder, f"{place}.csv")
            table.to_csv(path, index=False)
            ours, theirs = (seconds(partial(read, path)) for read in (airlines.read, pd.read_csv))
            side_by_side(name, ours, theirs)
        widest = str(Path(folder, "0.csv"))
        peak = peak_megabytes(f"from lib import airlines; airlines.read({widest!r})")
        print(f"\nPeak memory on the widest table: {peak:.0f} MB")


if __name__ == "__main__":
    main()
