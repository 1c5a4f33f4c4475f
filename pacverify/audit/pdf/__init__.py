"""Tables from PDF files."""
