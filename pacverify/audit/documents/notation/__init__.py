"""Mathematics as papers write it. What is not understood becomes an opaque quantity, not an error."""
