"""The certificates of one run, side by side."""
