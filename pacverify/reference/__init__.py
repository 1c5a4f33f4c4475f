"""Certified reference tables: making them, and checking them again."""
