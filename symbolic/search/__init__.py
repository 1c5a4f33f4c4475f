"""The search for a proof of a scalar claim."""
