"""Adjacency matrices, in a table or in Matrix Market's format."""

import io
from typing import Any

import numpy as np
import pandas as pd
import scipy.io
from scipy import sparse

from lib.files import limits, numbers
from lib.files.options import Options, how
from lib.files.tables import KEY, PLAIN, Table, parsing


def is_matrix(table: Table) -> bool:
    """Whether a table has the same labels down its first column as along its top."""
    labels = table.headings[1:]
    square = len(labels) == len(table.cells) == table.cells.shape[1] - 1 > 1
    return square and set(labels) == set(table.cells.iloc[:, 0])


def from_cells(table: Table, cells: pd.DataFrame, options: Options) -> Table:
    """The cells that are neither empty, zero nor infinite, as links. The columns are the labels."""
    texts = cells.astype(str).replace(r"(?i)^(inf(inity)?|∞)$", "", regex=True).to_numpy()
    column = pd.Series(texts.ravel(), cells.index.repeat(len(cells)), name="the matrix")
    values = numbers.amounts(column, table.origin, options.decimal, "").fillna(0).to_numpy()
    matrix = values.reshape(cells.shape)
    complete = (matrix + matrix.T + np.eye(len(matrix))).all()
    if complete and len(set(values) - {0}) > 1 and not options.weight:
        cure = f"Put 0 where there is no link; or, if all are linked, give {how(weight='value')}"
        raise table.refusal("every pair of places has a number, as in a table of distances", cure)
    links = _links(table.origin, "an adjacency matrix", matrix, cells.columns.astype(str))
    links.path, links.title, links.used = table.path, table.title, table.used
    return links


def matrix_market(text: str, origin: str, options: Options) -> list[Table]:
    """A square matrix, whose places are numbered from 1."""
    content = b"%%" + text.lstrip().lstrip("%").encode().rstrip() + b"\n"
    with parsing(origin, "Matrix Market", ValueError, OverflowError):
        n, columns, entries, *_, symmetry = scipy.io.mminfo(io.BytesIO(content))
    limits.check(origin, n, limits.GRAPH_NODES, "nodes in a graph file")
    limits.check(origin, entries, limits.ROWS, "entries")
    if n != columns:
        raise ValueError(f"{origin} is {n:,} by {columns:,}. A network needs a square matrix.")
    with parsing(origin, "Matrix Market", ValueError, OverflowError):
        matrix = abs(scipy.io.mmread(io.BytesIO(content)))
    matrix = matrix if symmetry == "general" else sparse.tril(matrix)
    return [_links(origin, "Matrix Market", matrix, pd.RangeIndex(1, n + 1).astype(str))]


def _links(origin: str, kind: str, matrix: Any, labels: pd.Index) -> Table:
    """A link for each entry, which goes in the column ``value``."""
    *ends, values = sparse.find(matrix)
    source, target = (pd.Categorical.from_codes(end, labels) for end in ends)
    cells = pd.DataFrame({"source": source, "target": target, "value": values})
    places = Table(origin, kind, pd.DataFrame({KEY: labels}), "places")
    return Table(origin, kind, cells, "links", dict(PLAIN), exact=True, places=places)
