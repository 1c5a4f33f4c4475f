"""Making a table: its points, their domain, and the run."""
