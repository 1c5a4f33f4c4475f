"""Tables out of each kind of file, and out of Python objects."""
