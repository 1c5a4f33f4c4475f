"""What a table's cells hold: its formulas, and their values correctly rounded."""
