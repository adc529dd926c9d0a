"""The rules by which roads are laid, each with its record for ``inference``."""
