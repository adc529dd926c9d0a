"""Users' files in and out.

``gather`` hands each file to the reader of its format, which adds links and places to a
``Draft``; ``columns`` says what headings mean; ``assemble`` makes the network and its accounting.
"""

from lib.formats.reading import read_airlines, read_cities, read_highways, read_network
from lib.formats.spreadsheet import write_table
from lib.formats.writing import write_airlines, write_highways

__all__ = [
    "read_airlines",
    "read_cities",
    "read_highways",
    "read_network",
    "write_airlines",
    "write_highways",
    "write_table",
]
