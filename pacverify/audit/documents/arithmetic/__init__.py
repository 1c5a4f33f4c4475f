"""The check of steps between numbers."""
