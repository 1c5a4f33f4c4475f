"""Turning what the search found, on terms and regions, into a proof tree on formulas."""
