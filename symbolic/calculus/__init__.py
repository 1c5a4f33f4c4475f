"""Derivatives and limits."""
