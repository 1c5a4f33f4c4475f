"""What would make a mismatch fit. A fit changes no verdict."""
