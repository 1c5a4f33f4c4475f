"""Where results go: a terminal, a pipe or a file."""
