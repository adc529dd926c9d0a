"""The rules by which airlines grow, each with its record for ``inference``."""
