"""The search for a proof, which hands what is left to the prover for real variables."""
