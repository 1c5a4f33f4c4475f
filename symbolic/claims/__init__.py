"""Claims as users write them, read into statements."""
