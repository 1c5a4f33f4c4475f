"""A table's file: how it is laid out, saved safely and read back."""
