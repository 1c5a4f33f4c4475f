"""Where on a page each table stands."""
