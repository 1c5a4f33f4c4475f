"""What is printed on a page: glyphs, words and rules."""
