"""Strategies. Each takes a link with its hypotheses, and yields ways to trade it for other links."""
