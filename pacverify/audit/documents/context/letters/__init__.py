"""What a document shows of its letters."""
