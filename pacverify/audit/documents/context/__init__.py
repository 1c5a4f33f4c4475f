"""What a document says around its formulas: what is defined, supposed or claimed, and how far."""
