"""The exact expression tree, its parsers and writers, and the registry of functions."""
