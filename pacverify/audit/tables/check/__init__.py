"""The verdict on each printed bound."""
