"""Small finite models, which refute a claim or show that its assumptions can hold."""
