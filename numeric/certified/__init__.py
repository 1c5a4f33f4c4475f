"""Formulas evaluated on values that contain the truth, and rounded correctly."""
