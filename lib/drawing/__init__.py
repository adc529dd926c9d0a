"""Networks drawn from plain tables and arrays, so that either family can call on it."""
