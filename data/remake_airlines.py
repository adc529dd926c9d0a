"""Remake the two shipped airline networks from the releases of bokeh_sampledata that carry them."""

import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pandas as pd

from lib.airlines import Multiplex

HERE = Path(__file__).resolve().parent

PAPERS_AIRLINES = [
    "AA",
    "UA",
    "US",
    "DL",
    "WN",
    "FL",
    "G4",
    "B6",
    "NK",
    "F9",
    "7H",
    "8E",
    "VX",
    "HA",
]

# The release of bokeh_sampledata, its file of routes, and the airlines to keep (None for all).
SOURCES = {
    "us-2014": ("2025.0", "routes.csv", PAPERS_AIRLINES),
    "us-2026": ("2026.3", "routes.csv.gz", None),
}
ROUTE_COLUMNS = {"Airline": "layer", "Source": "source", "Destination": "target"}
AIRPORT_COLUMNS = {
    "IATA": "airport",
    "Name": "name",
    "City": "city",
    "Longitude": "lon",
    "Latitude": "lat",
}


def tables(release: str, *files: str) -> list[pd.DataFrame]:
    """Some tables of one release, as text. The wheel is only unpacked, never installed."""
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", folder]
        subprocess.run([*pip, "--only-binary=:all:", f"bokeh_sampledata=={release}"], check=True)
        with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            paths = [wheel.extract(f"bokeh_sampledata/_data/{file}", folder) for file in files]
        return [pd.read_csv(path, dtype=str, keep_default_na=False) for path in paths]


def network(routes: pd.DataFrame, airports: pd.DataFrame, keep: list[str] | None) -> Multiplex:
    """The routes of the airlines to keep, codeshares included, and the airports that they serve."""
    kept = routes if keep is None else routes[routes["Airline"].isin(keep)]
    accounting = {"read": len(routes)}
    if keep is not None:
        accounting["left out: not one of the paper's airlines"] = len(routes) - len(kept)
    served = airports[airports["IATA"].isin([*kept["Source"], *kept["Destination"]])]
    served = served[list(AIRPORT_COLUMNS)].rename(columns=AIRPORT_COLUMNS)
    return Multiplex.from_routes(kept.rename(columns=ROUTE_COLUMNS), served, accounting=accounting)


def remake(out: Path = HERE / "airlines") -> None:
    """Write each network's routes, airports and account of its source's rows under ``out``."""
    for name, (release, file, keep) in SOURCES.items():
        routes, airports = tables(release, file, "airports.csv")
        air = network(routes, airports, keep)
        folder = out / name
        folder.mkdir(parents=True, exist_ok=True)
        air.routes.to_csv(folder / "routes.csv", index=False, lineterminator="\n")
        air.airports.to_csv(folder / "airports.csv", float_format="%.4f", lineterminator="\n")
        account = json.dumps(air.accounting, indent=2) + "\n"
        (folder / "accounting.json").write_text(account, encoding="utf-8", newline="\n")
        print(name, air)


if __name__ == "__main__":
    remake()
