"""Tactics. Each takes a term, a region and a depth, and yields proofs of the term's sign there.

A tactic may assume that the term is valid on the region. The rule that it names says why it is sound.
"""
