"""The symbolic steps of a document: one obligation for each relation, and the checks that settle it."""
