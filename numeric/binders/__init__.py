"""Certified values of sums, products, integrals and optima."""
