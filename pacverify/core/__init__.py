"""What every layer needs: errors, findings, escaping, files, printed numbers and the reader of tables."""
