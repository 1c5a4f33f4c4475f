"""Whole numbers, sums, products, integrals and optima, for the prover of statements that are not scalar."""
