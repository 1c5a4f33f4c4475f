"""The Coq library: what statements mean, the lemmas that exported proofs use, and the theorems."""
