"""Roots: float64 starts one, mpmath refines it, and Arb certifies it."""
