"""Users' files in and out."""

from lib.formats.spreadsheet import write_table

__all__ = ["write_table"]
