"""The points that a claim is about, cut into cases and regions."""
