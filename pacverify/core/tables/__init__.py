"""The one reader of tables in text files, and of the numbers in their cells."""
