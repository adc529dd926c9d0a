"""Remake the shipped airline networks from bokeh_sampledata and vega-datasets, which carry them."""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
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

VEGA = "vega-datasets@3.3.1"
MONTHS = {"us-2001": 6, "us-2008": 12}
LEAST_FLIGHTS = 4  # in a month, on average, in the busier direction: the rule of us-2026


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


def flight_counts() -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
    """Each year's flights by origin and destination, and the airports. Nothing is installed."""
    with tempfile.TemporaryDirectory() as folder:
        npm = [shutil.which("npm") or "npm", "pack", "--silent", VEGA]
        subprocess.run(npm, cwd=folder, check=True)
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as package:
            package.extractall(folder, filter="data")
        data = Path(folder) / "package/data"
        flights = pd.read_parquet(data / "flights-3m.parquet")
        counts = {
            "us-2001": flights.value_counts(["origin", "destination"]).reset_index(),
            "us-2008": pd.read_csv(data / "flights-airport.csv"),
        }
        return counts, pd.read_csv(data / "airports.csv")


def flown(counts: pd.DataFrame, airports: pd.DataFrame, least: int) -> Multiplex:
    """One layer of the pairs with ``least`` flights or more one way, weighted by all flights."""
    routes = counts.set_axis(["source", "target", "weight"], axis=1).assign(layer="all")
    pair = routes[["source", "target"]].apply(frozenset, axis=1)
    kept = routes[routes.groupby(pair, sort=False)["weight"].transform("max") >= least]
    accounting = {
        "read": len(routes),
        f"left out: under {least} flights each way": len(routes) - len(kept),
    }
    served = airports[airports["iata"].isin([*kept["source"], *kept["target"]])]
    served = served.rename(columns={old.lower(): new for old, new in AIRPORT_COLUMNS.items()})
    return Multiplex.from_routes(
        kept, served[list(AIRPORT_COLUMNS.values())], accounting=accounting
    )


def networks() -> Iterator[tuple[str, Multiplex]]:
    """Every shipped network, with its name."""
    for name, (release, file, keep) in SOURCES.items():
        routes, airports = tables(release, file, "airports.csv")
        yield name, network(routes, airports, keep)
    counts, airports = flight_counts()
    for name, months in MONTHS.items():
        yield name, flown(counts[name], airports, LEAST_FLIGHTS * months)


def remake(out: Path = HERE / "airlines") -> None:
    """Write each network's routes, airports and account of its source's rows under ``out``."""
    for name, air in networks():
        folder = out / name
        folder.mkdir(parents=True, exist_ok=True)
        air.routes.to_csv(
            folder / "routes.csv", index=False, float_format="%.0f", lineterminator="\n"
        )
        air.airports.to_csv(folder / "airports.csv", float_format="%.4f", lineterminator="\n")
        account = json.dumps(air.accounting, indent=2) + "\n"
        (folder / "accounting.json").write_text(account, encoding="utf-8", newline="\n")
        print(name, air)


if __name__ == "__main__":
    remake()
