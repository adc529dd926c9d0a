"""Users' files to plain tables of places and links, and back. It knows no family.

``sources`` tells each file's format by its signature and hands it to that format's reader, which
returns ``Table``s. ``links`` and ``places`` give their columns roles, ``joining`` matches the two,
and ``checks`` refuses a result that cannot be what was meant.
"""

from lib.files.options import Options, how, quoted
from lib.files.places import by_name
from lib.files.reading import read, read_lines, read_places
from lib.files.spreadsheet import write_table
from lib.files.tables import File, Tables
from lib.files.writing import check_writable, write

__all__ = [
    "File",
    "Options",
    "Tables",
    "by_name",
    "check_writable",
    "how",
    "quoted",
    "read",
    "read_lines",
    "read_places",
    "write",
    "write_table",
]
