"""Results tables and documents in, findings out."""
