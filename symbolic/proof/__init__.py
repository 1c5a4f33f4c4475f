"""Proofs as data, and the words for them."""
