"""Where the chapters and the shipped data are: inside a wheel, or beside ``lib`` in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
ROOT = _PACKAGE / "_bundle" if (_PACKAGE / "_bundle").is_dir() else _PACKAGE.parent
BOOK = ROOT / "book"
DATA = ROOT / "data"
