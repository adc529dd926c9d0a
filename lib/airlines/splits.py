"""Which real networks the market model was designed on, and which are kept to judge it."""

DESIGN = ("us-2014", "eatn")
"""The networks that shaped the model, whole and in parts."""

HELD_OUT = ("us-2026", "usatn")
"""Networks that played no part in the design. ``usatn`` is a near twin of ``us-2014``.

Route tables of other countries, such as Brazil and Canada, are held out too.
"""

LEAST_ROUTES = 15
"""A held-out route table, or a part of a network, keeps the layers of at least this many routes."""
