"""Roots: mpmath proposes one, and Arb certifies it."""
