"""The stated limits on a PDF."""

MAX_BYTES = 100_000_000
MAX_PAGES = 1_000
MAX_GLYPHS = 50_000  # on one page
MAX_MEMORY = 2_000_000_000  # bytes that reading may take
MAX_SECONDS = 120  # of processor time
