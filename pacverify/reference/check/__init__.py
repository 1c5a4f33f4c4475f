"""Checking a table or a function against certified values."""
