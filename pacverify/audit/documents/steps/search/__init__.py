"""The search for a proof of a step, or of a step that is one edit away."""
